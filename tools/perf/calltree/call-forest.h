/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the stacks that make up a tree. The caller deletes the trees, before the result. */
#pragma once

#include "calltree/call-tree.h"

/* All samples that count in a row of @table, from their outermost frames or from their own. */
struct call_tree *call_tree__of_event(const struct result *result, const struct table *table,
				      struct tree_view view);
/*
 * It takes a pass over all stacks. A row of self cost has the stacks that end in it, so its
 * callees are shown as in perf: from the outermost frame down to the row.
 */
struct call_tree *call_tree__of_row(const struct result *result, const struct table *table,
				    const struct row *row, struct tree_view view);

/* The trees of -g for a table's rows, in their order. One pass over the stacks serves many. */
struct call_forest {
	const struct result *result;
	const struct table *table;
	const struct rows *rows;
	struct tree_view view;
	size_t first, end; /* The rows that have been served. */
	struct call_hits **hits; /* By row from `first`, then by input. NULL without a tree. */
};

/* Borrows @rows, which are the table's and must keep their order from here on. */
struct call_forest call_forest__init(const struct result *result, const struct table *table,
				     const struct rows *rows);
void call_forest__exit(struct call_forest *forest);
/* NULL without -g, and for a row below the limit. */
struct call_tree *call_forest__tree(struct call_forest *forest, size_t row);
