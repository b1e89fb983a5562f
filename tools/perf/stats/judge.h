/* SPDX-License-Identifier: GPL-2.0 */
/* The test of one cost. @costs has an item for each run, the old ones first. */
#pragma once

#include "stats/noise.h"

/* For a row, or any other part of the total. It is unclear until changes__decide(). */
struct change noise__judge(const struct noise *noise, struct sparse_costs costs);
