// SPDX-License-Identifier: GPL-2.0
#include "calltree/relays.h"

#include "calltree/walker.h"

/* Nearly every stack of a relay shows its callee, so the first stacks find all the large ones. */
enum { MAX_STACKS_READ = 4096 };

static bool row__is_relay_to(const struct row *row, const struct row *callee, size_t nr_sides)
{
	for (size_t side = 0; side < nr_sides; side++)
		if (row__cost_of(row, side, false).period > row__cost(row, side).period / 100)
			return false;
	return row != callee && row__costs_as_much(row, callee, nr_sides);
}

static uint32_t walker__dso(const struct walker *walker, size_t depth)
{
	return profile_names__frame(walker->locator.names, walker__frame(walker, depth))->key.dso;
}

/* Fills @callees, which is by row->position, from the first input. */
static void table__find_callees(const struct table *table, const struct result *result,
				const struct row **callees)
{
	const struct hists *hists = table->hists;
	AUTO_FREE const struct row **by_entry = xcalloc(hists->entries.len, sizeof(struct row *));
	CLEANUP(walker__exit) struct walker walker = walker__init(result, table, 0);

	vector__for_each(&table->rows, row)
		if ((*row)->sides[0].entry)
			by_entry[(*row)->sides[0].entry - hists->entries.items] = *row;
	for (size_t i = 0; i < MAX_STACKS_READ && walker__step(&walker); i++) {
		const struct row *callee = NULL;

		for (size_t depth = 0; depth < walker.nr_counted; depth++) {
			uint32_t entry = walker__entry(&walker, depth);
			const struct row *row = entry == NO_ENTRY ? NULL : by_entry[entry];

			if (row && callee && !callees[row->position] &&
			    walker__dso(&walker, depth) == walker__dso(&walker, depth - 1) &&
			    row__is_relay_to(row, callee, result->nr_sides))
				callees[row->position] = callee;
			callee = row;
		}
	}
}

/* How many relays lead from @row to a function that is none. 0 if they only call each other. */
static size_t row__count_relays(const struct row *row, const struct row **callees)
{
	enum { MAX_RELAYS = 1000 };

	for (size_t count = 0; count < MAX_RELAYS; count++)
		if (!(row = callees[row->position]))
			return count;
	return 0;
}

bool *table__find_relays(const struct table *table, const struct result *result)
{
	bool *is_relay = xcalloc(table->nr_positions, sizeof(*is_relay));

	if (!result->inclusive || !sort_order__has(&result->sort, NAME_SYMBOL) ||
	    result__is_filtered(result))
		return is_relay;

	AUTO_FREE const struct row **callees = xcalloc(table->nr_positions, sizeof(struct row *));

	table__find_callees(table, result, callees);
	vector__for_each(&table->rows, first) {
		if (row__count_relays(*first, callees) < MIN_FOLDED_FRAMES)
			continue;
		for (const struct row *row = *first; callees[row->position];
		     row = callees[row->position])
			is_relay[row->position] = true;
	}
	return is_relay;
}
