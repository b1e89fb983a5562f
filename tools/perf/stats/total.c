// SPDX-License-Identifier: GPL-2.0
#include "stats/total.h"

#include <math.h>

#include "stats/exact.h"
#include "stats/numeric.h"

/* As in Welch's test, or in the paired t test. A side with a single run is taken to vary as the
 * other does. */
static struct uncertainty series__welch(const struct series *series, const struct design *design)
{
	const double *residuals = series->residuals;
	double pooled = dot(residuals, residuals, design__nr_runs(design)) / design__df(design);
	double variance = 0, squares = 0, df = design__df(design);

	if (design->pairs_rows || design->nr_runs[OLD] == 1 || design->nr_runs[NEW] == 1) {
		variance = fmax(pooled, series->sampling) * design__leverage(design);
	} else {
		for (int side = OLD; side <= NEW; side++) {
			double runs = (double)design->nr_runs[side];
			double own = series->squares[side] / (runs - 1);
			double part = fmax(own / runs, 1 / series->count[side]);

			variance += part;
			squares += square(part) / (runs - 1);
		}
		df = square(variance) / squares;
	}
	variance += design__drift_of(design, pooled, series->sampling);
	return (struct uncertainty){ variance, df, design__common_variance(design),
				     design->nr_looks };
}

static struct estimate series__estimate_total(const struct series *series,
					      const struct design *design)
{
	double shift = series__plain_shift(series);
	double sampling = series->sampling * design__leverage(design);

	if (design__measures_noise(design))
		return estimate__by_t(shift, series__welch(series, design));
	return estimate__by_margin(shift, sampling + design__common_variance(design),
				   log(ASSUMED_NOISE));
}

struct change judge_total(const struct design *given, const struct cost *costs)
{
	struct design own = *given, *design = &own;

	own.pairs_rows = given->partners;

	AUTO_FREE double *residuals = xcalloc(design__nr_runs(design), sizeof(*residuals));
	struct sparse_costs all = { costs, .len = design__nr_runs(design) };
	struct series series = series__of(design, &all);
	struct change change;

	series__add_residuals(&series, design, &all, residuals);
	if (design->exact)
		change = judge_exact(design, &all);
	else if (!series.mean[OLD] || !series.mean[NEW])
		change = judge_one_sided(&series, design, 0);
	else
		change = change__of(&series, series__estimate_total(&series, design));
	changes__decide((struct change *[]){ &change }, 1);
	return change;
}
