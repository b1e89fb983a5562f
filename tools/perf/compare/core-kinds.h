/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "table/result.h"

/* Where a table sums the cores of a hybrid processor, words how each side splits among them. */
void table__note_core_kinds(struct table *table, const struct result *result);
