// SPDX-License-Identifier: GPL-2.0
#include "compare/pairing.h"

#include <math.h>

#include "findings/finding.h"
#include "match/inlined.h"

static int alias__cmp(const void *left, const void *right, void *context)
{
	const struct name_alias *a = left, *b = right;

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

static void result__add_alias(struct result *result, const struct name_alias *alias)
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
	VECTOR(struct name_alias) aliases = { 0 };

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

static double table__paired_percent(const struct table *table, size_t nr_sides, size_t side)
{
	uint64_t total = 0, paired = 0;

	vector__for_each(&table->hists[side].entries, entry)
		total += entry->cost.period;
	vector__for_each(&table->rows, row)
		if (side ? !!(*row)->sides[0].entry : row__is_paired(*row, nr_sides))
			paired += row__cost_of(*row, side, false).period;
	return total ? 100.0 * (double)paired / (double)total : NAN;
}

void table__measure_pairing(struct table *table, struct result *result)
{
	table->paired = arena__alloc(&result->arena, result->nr_sides * sizeof(*table->paired));
	for (size_t side = 0; side < result->nr_sides; side++)
		table->paired[side] = table__paired_percent(table, result->nr_sides, side);
}

/* A row below this share of the baseline is not worth opening debug information for. */
#define SIZEABLE_PERCENT 1.0

static bool result__tells_of_move(const struct result *result, uint32_t from)
{
	if (!result->findings)
		return false;
	vector__for_each(&result->findings->list, finding)
		if (finding->kind == FINDING_MOVED && finding->move.from == from)
			return true;
	return false;
}

static void table__probe_inlined(const struct table *table, const struct result *result,
				 size_t input, size_t column, struct strlist *inlined)
{
	size_t side = result->inputs.items[input].side;
	VECTOR(uint32_t) vanished = { 0 };
	struct inlined_copies copies = { 0 };

	vector__for_each(&table->rows, row) {
		struct share share = result__share(result, table, *row, 0);

		if (!(*row)->sides[side].entry && share__percent(&share) >= SIZEABLE_PERCENT &&
		    !result__tells_of_move(result, (*row)->key->names[column]))
			vector__push(&vanished, (*row)->key->names[column]);
	}
	if (vanished.len && table->hists[side].total.all.samples)
		names__probe_inlined(result->names, 0, input, vanished.items, vanished.len,
				     &copies);
	vector__for_each(&vanished, symbol) {
		const char *text = names__get(result->names, *symbol)->text;

		vector__for_each(&copies.all, copy)
			if (copy->key.symbol == *symbol && !strlist__has(inlined, text))
				strlist__add(inlined, text);
	}
	hashmap__exit(&copies.all);
	vector__exit(&vanished);
}

void table__find_inlined(struct table *table, const struct result *result)
{
	size_t column = sort_order__column(&result->sort, NAME_SYMBOL);

	if (result->opts->names.inlines || column == result->sort.len)
		return;
	/* The runs of a side are of one build, so its first run speaks for it. */
	for (size_t i = 1; i < result->inputs.len; i++)
		if (result->inputs.items[i].side != result->inputs.items[i - 1].side)
			table__probe_inlined(table, result, i, column, &table->inlined);
}
