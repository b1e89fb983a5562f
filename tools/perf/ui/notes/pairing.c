// SPDX-License-Identifier: GPL-2.0
#include "ui/notes/pairing.h"

#include <math.h>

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

/* "3 symbols by clone suffix", for each kind and reason that occurs. The caller frees it. */
static char *result__count_pairs(const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist phrases = { 0 };
	size_t counts[NR_NAME_KINDS][NR_REASONS] = { 0 };

	vector__for_each(&result->pairs, pair)
		for (enum reason reason = 0; reason < NR_REASONS; reason++)
			counts[pair->name->key.kind][reason] += pair->name->reasons >> reason & 1;
	for (enum name_kind kind = 0; kind < NR_NAME_KINDS; kind++)
		for (enum reason reason = 0; reason < NR_REASONS; reason++)
			if (counts[kind][reason])
				strlist__printf(&phrases, "%zu %s%s by %s", counts[kind][reason],
						sort_key__of(kind)->name,
						counts[kind][reason] == 1 ? "" : "s",
						reason__words(reason));
	return strlist__join(&phrases, ", ");
}

static void note_variants(const struct note_writer *writer)
{
	vector__for_each(&writer->result->pairs, pair) {
		if (!(pair->name->reasons & 1U << BY_PROCESSOR))
			continue;

		AUTO_FREE char *example = pair__spellings(pair, writer->result);

		note(writer, "Processor",
		     "the runs used different variants of glibc's functions, such as %s", example);
		return;
	}
}

void note_pairing(const struct note_writer *writer)
{
	AUTO_FREE char *how = result__count_pairs(writer->result);
	CLEANUP(strlist__exit) struct strlist shares = { 0 };

	for (size_t side = 0; side < writer->result->nr_sides; side++) {
		if (isnan(writer->table->paired[side]))
			strlist__add(&shares, "none");
		else
			strlist__printf(&shares, "%.2f%%", writer->table->paired[side]);
	}

	AUTO_FREE char *how_much = strlist__join(&shares, " -> ");

	if (shares.len > 1)
		note(writer, "Paired", "%s of the cost%s%s", how_much, *how ? "; " : "", how);
	else if (*how)
		note(writer, "Merged", "%s", how);
	note_variants(writer);
}
