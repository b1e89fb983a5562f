// SPDX-License-Identifier: GPL-2.0
#include "calltree/walker.h"

struct walker walker__init(const struct result *result, const struct table *table, size_t input)
{
	struct walker walker = {
		.result = result,
		.input = &result->inputs.items[input],
		.hists = &table->hists[result->inputs.items[input].side],
		.locator = locator__init(&result->names->profiles.items[input], &result->sort,
					 &result->filter),
		.rows_name_function = sort_order__has(&result->sort, NAME_SYMBOL),
		.nr_counted = 1,
	};

	vector__for_each(&walker.hists->runs, run) {
		if (run->profile == walker.input->profile && run->ranges.len) {
			walker.range = run->ranges.items;
			walker.end_of_ranges = walker.range + run->ranges.len;
		}
	}
	return walker;
}

void walker__exit(struct walker *walker)
{
	locator__exit(&walker->locator);
}

static bool walker__next_range(struct walker *walker)
{
	if (walker->range == walker->end_of_ranges)
		return false;
	walker->next = walker->range->start;
	walker->end = walker->range++->end;
	return true;
}

bool walker__step(struct walker *walker)
{
	const struct profile *profile = walker->input->profile;

	while (walker->next < walker->end || walker__next_range(walker)) {
		const struct profile_sample *sample = &profile->samples.items[walker->next++];

		if (!locator__enter(&walker->locator, walker->hists, &sample->key))
			continue;
		walker->sample = sample;
		if (walker->result->inclusive) {
			locator__prefetch(&walker->locator, sample);
			walker__read_callers(walker);
			walker->nr_counted = 1 + walker->callers.len;
		}
		return true;
	}
	return false;
}
