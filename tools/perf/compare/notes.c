// SPDX-License-Identifier: GPL-2.0
#include "compare/notes.h"

#include <inttypes.h>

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
	text = xasprintf("%" PRIu64 " %s in %" PRIu64 " sample%s", cost->period, table->hists[side].unit,
			 cost->samples, cost->samples == 1 ? "" : "s");
	if (!side || !baseline->period || !table__has_same_unit(table, side))
		return steal(text);
	return xasprintf("%s (ratio %.3f)", text, (double)cost->period / (double)baseline->period);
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

void table__add_notes(struct table *table, const struct result *result)
{
	table__note_totals(table, result->nr_sides, false);
	for (size_t side = 1; side < result->nr_sides; side++)
		if (table->hists[side].runs.len && !table__has_same_unit(table, side))
			strlist__printf(&table->notes,
					"Compared with '%s', which counts %s and not %s: shares only",
					table->hists[side].event, table->hists[side].unit, table->unit);
	if (result->filter.keys.len)
		table__note_totals(table, result->nr_sides, true);
	vector__for_each(&result->filter.keys, key) {
		const char *name = result->filter.single[(*key)->kind];

		if (name)
			strlist__printf(&table->notes, "%s: %s", (*key)->name, name);
	}
}
