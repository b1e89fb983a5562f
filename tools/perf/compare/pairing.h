/* SPDX-License-Identifier: GPL-2.0 */
/* Says what was paired although it is spelled differently, and how much of the cost paired. */
#pragma once

#include "table/result.h"

/* Fills result->pairs. */
void result__list_pairs(struct result *result);
void result__forget_pairs(struct result *result);
/* Adds a note to each table. */
void result__note_pairing(struct result *result);

/* The percentage of a side's cost in rows that it shares with the baseline. NAN without cost. */
double table__paired_percent(const struct table *table, size_t nr_sides, size_t side);
/* "symbol f, by clone suffix: f + f.cold -> f.isra.0", for the caller to free. */
char *pair__describe(const struct pair *pair, const struct result *result);
