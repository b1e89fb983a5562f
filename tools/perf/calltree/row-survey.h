/* SPDX-License-Identifier: GPL-2.0 */
/* What a browser must know of rows without building their trees. Each takes one pass. */
#pragma once

#include "table/result.h"

/* By row->position: whether the root of the row's call tree has a child. The caller frees it. */
bool *table__find_parents(const struct table *table, const struct result *result,
			  struct tree_view view);

/* The name of @kind, such as a thread, that has most of @row's cost. NULL if it has no samples. */
const struct name *table__busiest(const struct table *table, const struct result *result,
				  const struct row *row, enum name_kind kind);
