/* SPDX-License-Identifier: GPL-2.0 */
/* -c change: puts a table's rows, run by run, to the tests of stats/. */
#pragma once

#include "compare/result.h"

/* The baseline's runs and those of one later side. */
struct contrast {
	size_t side;
	VECTOR(size_t) inputs; /* By run, the baseline's first. */
	struct noise *noise; /* NULL if the side lacks the event. */
	struct change total; /* Without figures if the sides have different units. */
	size_t nr_tests[2]; /* Among the self costs, and the inclusive ones. */
};

/* Gives the table its contrasts, and every row its changes. */
void table__judge(struct table *table, struct result *result);
/* Whether the rows' relative changes differ from what their measured costs give. */
bool table__is_adjusted(const struct table *table, size_t side);
void table__free_contrasts(struct table *table, size_t nr_sides);

/*
 * For what is not a row, such as a node of a call tree. @by_input has its cost in each input,
 * @stride bytes apart. It is held to the bar that the most significant row had to clear.
 */
struct change contrast__judge_part(const struct contrast *contrast, const struct cost *by_input,
				   size_t stride);
/* The total of every sample, or of those that pass the filters, over @divisors by input. */
struct change contrast__judge_total(const struct contrast *contrast, const struct table *table,
				    bool admitted, const double *divisors);
/* A quantity that was measured once for each input, and has no sampling error. */
struct change contrast__judge_measure(const struct contrast *contrast, const double *by_input);

/* The work of each input; 1 without --work. The caller frees it. */
double *result__work(const struct result *result);

/* Clear changes rank above all others; within each kind, the larger in cost ranks higher. */
double change__rank(const struct change *change);
/* Drops the unclear rows but for the few largest, and counts them in the table's footer. */
void table__drop_unclear_rows(struct table *table, const struct result *result);
