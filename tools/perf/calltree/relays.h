/* SPDX-License-Identifier: GPL-2.0 */
/* A relay is a function that only passes its cost on, to one function of the same dso. */
#pragma once

#include "table/result.h"

/* By row->position: whether the row is in a long run of relays. The caller frees it. */
bool *table__find_relays(const struct table *table, const struct result *result);
