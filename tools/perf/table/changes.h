/* SPDX-License-Identifier: GPL-2.0 */
/* -c change: puts a table's rows, run by run, to the tests of stats/. */
#pragma once

#include "table/conditions.h"
#include "table/result.h"

/* The times that the operating system measured, in nanoseconds. */
struct run_times {
	bool is_known; /* Every run has them. */
	struct change wall, cpu, user, system;
};

/* The baseline's runs and those of one later side. */
struct contrast {
	size_t side;
	VECTOR(struct contrast_run {
		const struct hist_run *run;
		size_t input;
		double work;
	}) runs; /* The baseline's first. */
	double *divisors; /* By run: from its periods to the whole cost of a unit of work. */
	struct conditions conditions;
	struct noise *noise; /* NULL if the side lacks the event. */
	/* These two have no figures if the sides have different units. */
	struct change total, admitted; /* Of every sample, and of those that pass the filters. */
	struct change
		sampled; /* The total by its samples, which `total` is unless it was measured. */
	struct run_times timing;
	size_t nr_tests[2]; /* Among the self costs, and the inclusive ones. */
	bool has_intervals; /* False if every row's change is certain. */
};

/* Whether both sides were counted, and neither sampled. */
static inline bool contrast__is_exact(const struct contrast *contrast)
{
	return contrast->noise && contrast->noise->design.exact;
}

/* The one that 100% stands for. */
static inline const struct change *contrast__total(const struct contrast *contrast,
						   const struct result *result)
{
	return result->opts->relative ? &contrast->admitted : &contrast->total;
}

/* Gives the table its contrasts, and every row its changes. */
void table__judge(struct table *table, struct result *result);
/* Whether the rows' relative changes differ from what their measured costs give. */
bool table__is_adjusted(const struct table *table, size_t side);
void table__free_contrasts(struct table *table, size_t nr_sides);
/* That of any table, since all have the same. NULL unless every run of both sides was timed. */
const struct run_times *result__timing(const struct result *result, size_t side);

/* Takes back the test and the verdict, for time that the machine kept from the program. */
void change__withdraw(struct change *change);

/* Adds a row's self cost in each of the contrast's runs to @sums. */
void contrast__add_self_costs(const struct contrast *contrast, const struct table *table,
			      const struct row *row, struct cost *sums);
/*
 * For what is not a row, such as a node of a call tree or a sum of rows. @costs is by run. It is
 * held to the bar that the most significant row had to clear.
 */
struct change contrast__judge_part(const struct contrast *contrast, const struct cost *costs);
/* The share of its duration that a run spent on the processor. No figures if unknown. */
struct change contrast__judge_utilization(const struct contrast *contrast);

/* Clear changes rank above all others; within each kind, the larger in cost ranks higher.
 * Costs that are the same come last. */
double change__rank(const struct change *change);
/* Exact counts show every difference, so one below this percentage of the total is passed over. */
#define TRIFLE_PERCENT 0.01
/* Drops the unclear rows and the trifles but for the few largest, and counts them. */
void table__drop_unclear_rows(struct table *table, const struct result *result);
