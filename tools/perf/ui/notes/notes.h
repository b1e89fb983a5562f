/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "table/result.h"

/* Words what the rows do not show: the totals, what the filters left, and what was inlined. */
void table__add_notes(struct table *table, const struct result *result);
