/* SPDX-License-Identifier: GPL-2.0 */
/* The change of a cost that was counted and not sampled, as callgrind counts instructions. */
#pragma once

#include "stats/change.h"
#include "stats/series.h"

/*
 * Only the spread between the runs of a side is in doubt. Without any, as with one run a side, the
 * change is certain. It has no verdict until changes__decide().
 */
struct change judge_exact(const struct design *design, const struct sparse_costs *costs);
