/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One event's stacks on two sides, reduced to the program's own functions. The stack
 * main > write_log > snprintf > vfprintf becomes the path snprintf, write_log, main.
 */
#pragma once

#include "findings/finding.h"

/*
 * Marks the first function of a path if that is not the program's own: the one that the program
 * called, or the one that was running if the stack has no function of the program's.
 */
#define FOREIGN 0x80000000

struct path_cost {
	const uint32_t *functions; /* Name ids, the innermost first. There is at least one. */
	uint32_t len;
	uint32_t run; /* In the contrast. */
	struct cost cost;
	bool is_explained; /* It is part of a finding already. */
};

struct path_costs {
	struct path_cost *items;
	size_t len, capacity;
};

struct paths {
	const struct result *result;
	const struct table *table;
	const struct contrast *contrast;
	struct path_costs costs;
	struct arena *arenas; /* By run. They hold the functions of its paths. */
	uint32_t *dsos; /* By name id: the name of a dso that has that function. */
};

static inline struct stack path_cost__path(const struct path_cost *cost)
{
	return (struct stack){ cost->functions, .len = cost->len };
}

static inline int paths__side_of(const struct paths *paths, uint32_t run)
{
	return run >= paths->contrast->noise->design.nr_runs[OLD];
}
