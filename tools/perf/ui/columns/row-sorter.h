/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Orders a list's rows by the sort column, and ties by each column from the left. To fetch a row
 * or a name from memory costs more than all else here, so each is read once, in the order in which
 * they were made, and turned into numbers that serve every later sort.
 */
#pragma once

#include "ui/columns/hpp.h"

/* For one table, whose rows stay the same. All zeros is ready. */
struct row_sorter {
	struct rows rows; /* As the first sort found them. */
	VECTOR(uint32_t) order; /* The positions in `rows` of the list's rows, as last sorted. */
	double *ranks; /* By position, then by column. The lowest goes on top. */
	uint32_t *name_ranks[MAX_SORT_KEYS]; /* By name id. */
};

void row_sorter__sort(struct row_sorter *sorter, struct perf_hpp_list *list);
/* Call it before the sorter is used with other columns. */
void row_sorter__reset(struct row_sorter *sorter);
void row_sorter__exit(struct row_sorter *sorter);

/* For a table that is sorted once. */
void perf_hpp_list__sort(struct perf_hpp_list *list);
