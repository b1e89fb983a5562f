/* SPDX-License-Identifier: GPL-2.0 */
/* Builds a list of path costs, in which the costs of equal paths in one run are summed. */
#pragma once

#include "findings/path-costs.h"

/* All zeros is empty. */
struct path_sums {
	struct path_costs costs;
	struct hash_index index;
	size_t nr_indexed;
};

/* A new path is copied into @arena. If that is NULL, the path must outlive the list. */
void path_sums__add(struct path_sums *sums, struct path_cost own, struct arena *arena);
/* Gives up the list, for the caller to free. */
struct path_costs path_sums__finish(struct path_sums *sums);

/* For a path that cannot be equal to any other. */
static inline void path_sums__add_unique(struct path_sums *sums, const struct path_cost *own)
{
	vector__push(&sums->costs, { own->functions, own->len, own->run, .cost = own->cost });
}

static inline void paths__replace_costs(struct paths *paths, struct path_sums *sums)
{
	vector__exit(&paths->costs);
	paths->costs = path_sums__finish(sums);
}
