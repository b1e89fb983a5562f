/* SPDX-License-Identifier: GPL-2.0 */
/* The columns that perf has too. */
#pragma once

#include "ui/columns/hpp-kind.h"

extern const struct hpp_kind hpp_overhead, hpp_children, hpp_self, hpp_samples, hpp_total_period,
	hpp_baseline, hpp_new_share, hpp_base_period, hpp_period, hpp_formula, hpp_moved,
	hpp_spread, hpp_compute, hpp_cycles, hpp_self_compute, hpp_key;
