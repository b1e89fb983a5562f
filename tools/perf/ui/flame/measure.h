/* SPDX-License-Identifier: GPL-2.0 */
/* The cost of a row or a call path in the terms that the method compares, as the table has it. */
#pragma once

#include "table/amount.h"
#include "table/result.h"

#define ARROW " \u2192 "

/* It compares the baseline with one side. */
struct measure {
	const struct result *result;
	const struct table *table;
	size_t side; /* 0 in a report. */
	enum { MEASURE_SHARES, MEASURE_COSTS, MEASURE_JUDGED_COSTS } kind;
};

/* Accepts NULL. */
static inline bool change__is_regression(const struct change *change)
{
	return change && change__is_clear(change) && change->new > change->old;
}

struct measure measure__init(const struct result *result, const struct table *table, size_t side);
/* @side is 0 or the measure's own. */
double measure__cost(const struct measure *measure, const struct row *row, size_t side,
		     bool inclusive);

/* The caller frees these. The first gives both costs, and the second adds the change. */
char *measure__costs(const struct measure *measure, const struct row *row, bool inclusive);
char *measure__describe(const struct measure *measure, const struct row *row, bool inclusive);
/* The same for a total or a time: "from 517 ms to 568 ms, +9.9% [+8.9%, +10.8%]". */
char *unit__describe_change(struct unit unit, const struct change *change);
