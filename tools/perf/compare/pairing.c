// SPDX-License-Identifier: GPL-2.0
#include "compare/pairing.h"

#include <math.h>

static int alias__cmp(const void *left, const void *right, void *context)
{
	const struct alias *a = left, *b = right;

	return compare(a->name, b->name) ?: compare(a->side, b->side) ?: strcmp(a->text, b->text);
}

/* By name id: whether some row has it. */
static bool *result__names_in_rows(const struct result *result)
{
	bool *used = xcalloc(result->names->all.len, sizeof(*used));

	vector__for_each(&result->tables, table)
		vector__for_each(&table->rows, row)
			for (size_t i = 0; i < result->sort.len; i++)
				used[(*row)->key->names[i]] = true;
	return used;
}

static void result__add_alias(struct result *result, const struct alias *alias)
{
	const struct name *name = names__get(result->names, alias->name);
	struct strlist *side;

	if (!result->pairs.len || vector__last(&result->pairs)->name != name)
		vector__push(&result->pairs, { name, xcalloc(result->nr_sides, sizeof(*side)) });
	side = &vector__last(&result->pairs)->sides[alias->side];
	if (!side->len || strcmp(*vector__last(side), alias->text) != 0)
		strlist__add(side, alias->text);
}

void result__list_pairs(struct result *result)
{
	AUTO_FREE bool *used = result__names_in_rows(result);
	VECTOR(struct alias) aliases = { 0 };

	vector__for_each(&result->names->aliases, alias) {
		if (used[alias->name] && names__get(result->names, alias->name)->reasons)
			vector__push(&aliases, *alias);
	}
	vector__sort(&aliases, alias__cmp, NULL);
	vector__for_each(&aliases, alias)
		result__add_alias(result, alias);
	vector__exit(&aliases);
}

void result__forget_pairs(struct result *result)
{
	vector__for_each(&result->pairs, pair) {
		for (size_t side = 0; side < result->nr_sides; side++)
			strlist__exit(&pair->sides[side]);
		free(pair->sides);
	}
	vector__exit(&result->pairs);
}

char *pair__describe(const struct pair *pair, const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist sides = { 0 };
	CLEANUP(strlist__exit) struct strlist reasons = reasons__words(pair->name->reasons);
	AUTO_FREE char *why = strlist__join(&reasons, " and ");
	AUTO_FREE char *what = NULL;

	for (size_t side = 0; side < result->nr_sides; side++)
		vector__push(&sides, pair->sides[side].len ?
					     strlist__join(&pair->sides[side], " + ") :
					     xstrdup("(none)"));
	what = strlist__join(&sides, " -> ");
	return xasprintf("%s %s, by %s: %s", sort_key__of(pair->name->key.kind)->name,
			 pair->name->text, why, what);
}

double table__paired_percent(const struct table *table, size_t nr_sides, size_t side)
{
	uint64_t total = 0, paired = 0;

	vector__for_each(&table->hists[side].entries, entry)
		total += entry->cost.period;
	vector__for_each(&table->rows, row)
		if (side ? !!(*row)->sides[0].entry : row__is_paired(*row, nr_sides))
			paired += row__cost_of(*row, side, false).period;
	return total ? 100.0 * (double)paired / (double)total : NAN;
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

static void table__note_pairing(struct table *table, size_t nr_sides, const char *how)
{
	CLEANUP(strlist__exit) struct strlist shares = { 0 };
	AUTO_FREE char *how_much = NULL;

	for (size_t side = 0; side < nr_sides; side++) {
		double percent = table__paired_percent(table, nr_sides, side);

		if (isnan(percent))
			strlist__add(&shares, "none");
		else
			strlist__printf(&shares, "%.2f%%", percent);
	}
	how_much = strlist__join(&shares, " -> ");
	if (nr_sides > 1)
		strlist__printf(&table->notes, "Paired: %s of the cost%s%s", how_much,
				*how ? "; " : "", how);
	else if (*how)
		strlist__printf(&table->notes, "Merged: %s", how);
}

void result__note_pairing(struct result *result)
{
	AUTO_FREE char *how = result__count_pairs(result);

	vector__for_each(&result->tables, table)
		table__note_pairing(table, result->nr_sides, how);
}
