/* SPDX-License-Identifier: GPL-2.0 */
/* What defines a column. Only for the files that do so. */
#pragma once

#include "ui/columns/hpp.h"

struct hpp_kind {
	const char *header;
	unsigned int width;
	void (*cell)(const struct perf_hpp_fmt *fmt, const struct row *row, struct hpp_cell *cell);
	/* The largest goes on top, and NAN last. A key has none: it is ordered by its names. */
	double (*rank)(const struct perf_hpp_fmt *fmt, const struct row *row);
	bool of_self; /* It shows self cost beside a comparison of inclusive costs. */
	bool is_cost; /* Its figures are in the event's unit. */
	bool is_word; /* A figure that is aligned left. */
};
