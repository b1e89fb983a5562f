// SPDX-License-Identifier: GPL-2.0
#include "ui/notes/notes.h"

#include <inttypes.h>

#include "match/inlined.h"
#include "profile/scale.h"
#include "ui/notes/changes.h"

/* A row below this share of the baseline is not worth opening debug information for. */
#define SIZEABLE_PERCENT 1.0

static const struct cost *hists__cost(const struct hists *hists, bool admitted)
{
	return admitted ? &hists->total.admitted : &hists->total.all;
}

static char *table__describe_side(const struct table *table, size_t side, bool admitted)
{
	const struct cost *baseline = hists__cost(&table->hists[0], admitted);
	const struct cost *cost = hists__cost(&table->hists[side], admitted);
	AUTO_FREE char *text = NULL;

	if (!table->hists[side].runs.len)
		return xstrdup("not recorded");
	text = xasprintf("%s %s in %s%" PRIu64 " sample%s",
			 period__text(cost->period, table->hists[side].decimals),
			 table->hists[side].unit, table->hists[side].estimated ? "about " : "",
			 cost->samples, cost->samples == 1 ? "" : "s");
	if (!side || !baseline->period || !table__has_same_unit(table, side))
		return steal(text);
	return xasprintf(
		"%s (ratio %.3f)", text,
		operands__ratio(&(struct operands){ .old.period = baseline->period,
						    .new.period = cost->period,
						    .old_runs = table->hists[0].runs.len,
						    .new_runs = table->hists[side].runs.len }));
}

static void table__note_totals(struct table *table, size_t nr_sides, bool admitted)
{
	CLEANUP(strlist__exit) struct strlist sides = { 0 };
	AUTO_FREE char *text = NULL;

	for (size_t side = 0; side < nr_sides; side++)
		vector__push(&sides, table__describe_side(table, side, admitted));
	text = strlist__join(&sides, " -> ");
	strlist__printf(&table->notes, "%s: %s", admitted ? "Filtered" : "Total", text);
}

static void table__find_inlined(const struct table *table, const struct result *result,
				size_t input, size_t column, struct strlist *inlined)
{
	size_t side = result->inputs.items[input].side;
	VECTOR(uint32_t) vanished = { 0 };

	vector__for_each(&table->rows, row) {
		struct share share = result__share(result, table, *row, 0);

		if (!(*row)->sides[side].entry && share__percent(&share) >= SIZEABLE_PERCENT)
			vector__push(&vanished, (*row)->key->names[column]);
	}
	if (vanished.len && table->hists[side].total.all.samples)
		names__probe_inlined(result->names, input, vanished.items, vanished.len, inlined);
	vector__exit(&vanished);
}

static void table__suggest_inline(struct table *table, const struct result *result)
{
	size_t column = sort_order__column(&result->sort, NAME_SYMBOL);
	CLEANUP(strlist__exit) struct strlist inlined = { 0 };

	if (result->opts->names.inlines || column == result->sort.len)
		return;
	/* The runs of a side are of one build, so its first run speaks for it. */
	for (size_t i = 1; i < result->inputs.len; i++)
		if (result->inputs.items[i].side != result->inputs.items[i - 1].side)
			table__find_inlined(table, result, i, column, &inlined);
	if (inlined.len == 1)
		strlist__printf(&table->notes, "Inlined, not gone: %s. --inline pairs it",
				*inlined.items);
	else if (inlined.len)
		strlist__printf(&table->notes,
				"Inlined, not gone: %zu functions. --inline pairs them",
				inlined.len);
}

static void table__note_trees(struct table *table, const struct result *result)
{
	struct tree_view view = tree_opts__view(&result->opts->trees, result->inclusive);
	bool from_top = view.direction == TREE_CALLEES && !result->inclusive;

	if (result->opts->trees.shown)
		strlist__printf(&table->notes, "Trees: the %s %s each row down to %g%%",
				from_top ? "calls that lead" : tree_view__noun(&view),
				from_top ? "to" : "of", view.limit);
}

void table__add_notes(struct table *table, const struct result *result)
{
	bool judges = compute__method(&result->compute)->judges;

	if (judges)
		table__note_changes(table, result);
	else
		table__note_totals(table, result->nr_sides, false);
	for (size_t side = 1; side < result->nr_sides; side++)
		if (table->hists[side].runs.len && !table__has_same_unit(table, side))
			strlist__printf(
				&table->notes,
				"Compared with '%s', which counts %s and not %s: shares only",
				table->hists[side].event, table->hists[side].unit, table->unit);
	stack_opts__describe(&result->opts->filters.stacks, &table->notes);
	if (!judges && result__is_filtered(result))
		table__note_totals(table, result->nr_sides, true);
	vector__for_each(&result->filter.keys, key) {
		const char *name = result->filter.single[(*key)->kind];

		if (name)
			strlist__printf(&table->notes, "%s: %s", (*key)->name, name);
	}
	table__note_trees(table, result);
	table__suggest_inline(table, result);
}
