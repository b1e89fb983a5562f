// SPDX-License-Identifier: GPL-2.0
#include "stats/series.h"

#include <math.h>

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

struct series series__of(const struct design *design, const struct cost *costs, double *residuals)
{
	struct series series = { .in_every_run = { true, true }, .residuals = residuals };
	size_t nr_runs = design__nr_runs(design);
	struct cost sums[2] = { 0 };
	double periods[2];

	for (size_t run = 0; run < nr_runs; run++) {
		int side = run >= design->nr_runs[OLD];

		cost__add(&sums[side], &costs[run]);
		series.mean[side] += (double)costs[run].period / design->divisors[run] /
				     (double)design->nr_runs[side];
		series.in_every_run[side] &= costs[run].period > 0;
	}
	for (int side = OLD; side <= NEW; side++) {
		double runs = (double)design->nr_runs[side];

		periods[side] = cost__effective_period(&sums[side])	     ?:
					cost__effective_period(&sums[!side]) ?:
									       1;
		series.count[side] = (double)sums[side].period / periods[side];
		series.sampling += 1 / (series.count[side] + runs / 2) / design__leverage(design);
	}

	/* Half a sample more keeps the logarithm finite, and all but unbiased. */
	for (size_t run = 0; run < nr_runs; run++)
		residuals[run] =
			log(((double)costs[run].period + periods[run >= design->nr_runs[OLD]] / 2) /
			    design->divisors[run]);
	series.shift = design__center(design, residuals);
	return series;
}
