/* SPDX-License-Identifier: GPL-2.0 */
/* The cells of -c cycles and --cycles-hist. */
#pragma once

#include "ui/columns/hpp.h"

void block_cycles__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			struct hpp_cell *cell);
void block_spread__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			struct hpp_cell *cell);
