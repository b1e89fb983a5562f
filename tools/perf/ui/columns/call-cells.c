// SPDX-License-Identifier: GPL-2.0
#include "ui/columns/call-cells.h"

#include <math.h>

#include "table/amount.h"
#include "table/calls.h"

static double calls__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	return result__calls(fmt->list->result, row, fmt->index);
}

static void calls__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			struct hpp_cell *cell)
{
	double calls = calls__rank(fmt, row);

	if (!isnan(calls))
		snprintf(cell->figure, sizeof(cell->figure), "%s", count__phrase(calls).text);
}

static double compared_calls__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	return calls__rank(fmt, row) - result__calls(fmt->list->result, row, 0);
}

static void compared_calls__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
				 struct hpp_cell *cell)
{
	double old = result__calls(fmt->list->result, row, 0), new = calls__rank(fmt, row);

	if (isnan(old))
		return;
	snprintf(cell->figure, sizeof(cell->figure), "%s", count__transition(old, new).text);
	if (new != old)
		cell->color = new > old ? HPP_MORE : HPP_LESS;
}

const struct hpp_kind hpp_calls = { "Calls", 0, calls__cell, .rank = calls__rank };
const struct hpp_kind hpp_compared_calls = { "Calls", 0, compared_calls__cell,
					     .rank = compared_calls__rank };
