/* SPDX-License-Identifier: GPL-2.0 */
/* Finds what was paired although it is spelled differently, and what was left without a partner. */
#pragma once

#include "table/result.h"

/* Fills `pairs`, for the names that some row has. */
void result__list_pairs(struct result *result);
void result__forget_pairs(struct result *result);
/* These fill the table's `paired` and `inlined`. Call them before any row is hidden. */
void table__measure_pairing(struct table *table, struct result *result);
void table__find_inlined(struct table *table, const struct result *result);
