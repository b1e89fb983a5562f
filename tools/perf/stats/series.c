// SPDX-License-Identifier: GPL-2.0
#include "stats/series.h"

#include <math.h>

#include "stats/numeric.h"

/* Takes each side's mean out of @values, and returns the new mean less the old. */
static double design__center(const struct design *design, double *values)
{
	double means[2] = { 0 };

	for (int side = OLD; side <= NEW; values += design->nr_runs[side++]) {
		for (size_t i = 0; i < design->nr_runs[side]; i++)
			means[side] += values[i] / (double)design->nr_runs[side];
		for (size_t i = 0; i < design->nr_runs[side]; i++)
			values[i] -= means[side];
	}
	return means[NEW] - means[OLD];
}

/*
 * Samples whose periods differ are worth fewer than their number. This is the period of those that
 * would, all alike, give the same sum and the same variance. 0 if there are none.
 */
static double cost__effective_period(const struct cost *cost)
{
	return cost->period ? cost->squares / (double)cost->period : 0;
}

struct series series__of(const struct design *design, const struct sparse_costs *costs)
{
	struct series series = { 0 };
	struct cost sums[2] = { 0 };
	size_t nr_present[2] = { 0 };

	for (size_t i = 0; i < costs->len; i++) {
		size_t run = sparse_costs__run(costs, i);
		int side = run >= design->nr_runs[OLD];

		cost__add(&sums[side], &costs->costs[i]);
		series.mean[side] += (double)costs->costs[i].period / design->divisors[run] /
				     (double)design->nr_runs[side];
		nr_present[side] += costs->costs[i].period > 0;
	}
	for (int side = OLD; side <= NEW; side++) {
		double runs = (double)design->nr_runs[side];
		double period = cost__effective_period(&sums[side]);

		if (!period)
			period = cost__effective_period(&sums[!side]) ?: design->mixed_period ?: 1;
		series.period[side] = period;
		series.in_every_run[side] = nr_present[side] == design->nr_runs[side];
		series.count[side] = (double)sums[side].period / period;
		series.sampling += 1 / (series.count[side] + runs / 2) / design__leverage(design);
	}
	return series;
}

/* What moved both runs of a pair alike is no noise in their difference. */
static void design__center_pairs(const struct design *design, double *values)
{
	for (size_t old = 0; old < design->nr_runs[OLD]; old++) {
		double half_difference = (values[design->partners[old]] - values[old]) / 2;

		values[old] = -half_difference;
		values[design->partners[old]] = half_difference;
	}
}

void series__add_residuals(struct series *series, const struct design *design,
			   const struct sparse_costs *costs, double *residuals)
{
	for (size_t run = 0, i = 0; run < design__nr_runs(design); run++) {
		/* Half a sample more keeps the logarithm finite, and all but unbiased. */
		double cost = series->period[run >= design->nr_runs[OLD]] / 2;

		if (i < costs->len && sparse_costs__run(costs, i) == run)
			cost += (double)costs->costs[i++].period;
		residuals[run] = log(cost / design->divisors[run]);
	}
	series->shift = design__center(design, residuals);
	if (design->pairs_rows && series->mean[OLD] && series->mean[NEW])
		design__center_pairs(design, residuals);
	series->residuals = residuals;
	for (int side = OLD; side <= NEW; residuals += design->nr_runs[side++])
		series->squares[side] = dot(residuals, residuals, design->nr_runs[side]);
}
