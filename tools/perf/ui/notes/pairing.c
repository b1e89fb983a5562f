// SPDX-License-Identifier: GPL-2.0
#include "ui/notes/pairing.h"

#include <math.h>

/* Rows of a few samples, which the other side lacks by chance, can add up to less. */
#define NOTABLE_UNPAIRED_PERCENT 10

/* What each side calls it: "f.cold + f -> f". The caller frees it. */
static char *pair__spellings(const struct pair *pair, const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist sides = { 0 };

	for (size_t side = 0; side < result->nr_sides; side++)
		vector__push(&sides, pair->sides[side].len ?
					     strlist__join(&pair->sides[side], " + ") :
					     xstrdup("(none)"));
	return strlist__join(&sides, " -> ");
}

char *pair__describe(const struct pair *pair, const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist reasons = reasons__words(pair->name->reasons);
	AUTO_FREE char *why = strlist__join(&reasons, " and ");
	AUTO_FREE char *what = pair__spellings(pair, result);

	return xasprintf("%s %s, by %s: %s", sort_key__of(pair->name->key.kind)->name,
			 pair->name->text, why, what);
}

static void note_variants(const struct note_writer *writer)
{
	vector__for_each(&writer->result->pairs, pair) {
		if (!(pair->name->reasons & 1U << BY_PROCESSOR))
			continue;

		AUTO_FREE char *example = pair__spellings(pair, writer->result);

		note(writer, "Processor",
		     "the runs used different variants of glibc's functions (such as %s), so they may have been on different kinds of processor",
		     example);
		return;
	}
}

static void note_unpaired_cost(const struct note_writer *writer)
{
	size_t nr_sides = writer->result->nr_sides;

	for (size_t side = 0; nr_sides > 1 && side < nr_sides; side++) {
		double unpaired = 100 - writer->table->paired[side];

		if (isnan(unpaired) || unpaired < NOTABLE_UNPAIRED_PERCENT ||
		    !writer->table->hists[side ? 0 : 1].runs.len)
			continue;
		if (nr_sides == 2)
			strlist__printf(
				writer->lines,
				"%.0f%% of the %s cost is in rows that the %s side does not have",
				unpaired, side ? "new" : "old", side ? "old" : "new");
		else
			strlist__printf(writer->lines,
					"%.0f%% of the cost of side %zu is in rows that %s",
					unpaired, side,
					side ? "the baseline does not have" : "no other side has");
	}
}

void note_pairing(const struct note_writer *writer)
{
	/* Where rows are judged, the verdicts 'gone' and 'new' tell this apart from chance. */
	if (!compute__method(&writer->result->compute)->judges)
		note_unpaired_cost(writer);
	note_variants(writer);
}
