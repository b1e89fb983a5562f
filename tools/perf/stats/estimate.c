// SPDX-License-Identifier: GPL-2.0
#include "stats/estimate.h"

#include <math.h>

#include "stats/numeric.h"

enum { TESTED_ON_ONE_SIDE = 20 };

/* The factor by which a row may be rarer on one side by chance, and so go unsampled there. */
#define ASSUMED_LULL 4.0
/* A row that one run alone has may be a burst, unless it is this much of that run. */
#define BURST 0.01

/*
 * The half-widths of the two parts add in squares. Satterthwaite's degrees of freedom would let an
 * assumed variance narrow an interval from few runs.
 */
struct estimate estimate__by_t(double shift, struct uncertainty uncertainty)
{
	double nr_looks = uncertainty.nr_looks ?: 1, level = SIGNIFICANCE / nr_looks;
	double critical = t_critical(level, uncertainty.df);
	double error = sqrt(uncertainty.measured +
			    uncertainty.assumed * square(t_critical(level, INFINITY) / critical));

	return (struct estimate){ shift, critical * error,
				  fmin(nr_looks * t_test(shift / error, uncertainty.df), 1) };
}

struct estimate estimate__by_margin(double shift, double variance, double margin)
{
	struct estimate beyond =
		estimate__by_t(fmax(fabs(shift) - margin, 0),
			       (struct uncertainty){ .df = INFINITY, .assumed = variance });

	return (struct estimate){ shift, margin + beyond.half_width, beyond.p };
}

double series__plain_shift(const struct series *series)
{
	if (!series->mean[OLD] || !series->mean[NEW])
		return series->shift;
	return log(series->mean[NEW] / series->mean[OLD]);
}

struct change change__of(const struct series *series, struct estimate estimate)
{
	double old = series->mean[OLD];
	struct change change = {
		.old = old,
		.new = exp(estimate.shift) * old,
		.measured_new = series->mean[NEW],
		.change = expm1(estimate.shift),
		.low = expm1(estimate.shift - estimate.half_width),
		.high = expm1(estimate.shift + estimate.half_width),
		.p = estimate.p,
		.q = NAN,
	};

	change.least_growth = old * change.low;
	change.most_growth = old * change.high;
	return change;
}

/* How far a side's own mean cost may be off, as a logarithm. */
static double series__half_width(const struct series *series, const struct design *design, int side)
{
	size_t runs = design->nr_runs[side];
	double sampling = 1 / (series->count[side] + 0.5), df = (double)runs - 1;
	double assumed = design__common_variance(design) + design->row_drift_variance;

	if (runs < 3)
		return estimate__by_margin(0, sampling + assumed, log(ASSUMED_NOISE)).half_width;

	double variance = fmax(series->squares[side] / df / (double)runs, sampling);

	return estimate__by_t(0, (struct uncertainty){ variance, df, assumed, design->nr_looks })
		.half_width;
}

struct change judge_one_sided(const struct series *series, const struct design *design,
			      double total)
{
	int side = series->mean[NEW] ? NEW : OLD;
	double runs = (double)design->nr_runs[side], cost = series->mean[side];
	double odds = ASSUMED_LULL * runs / (double)design->nr_runs[!side];
	double half_width = series__half_width(series, design, side);
	/* With no sample seen, as many as three may be expected. */
	double unseen =
		fmin(3 / fmax(series->count[side], 3) * runs / (double)design->nr_runs[!side], 1);
	struct change change = { .old = series->mean[OLD],
				 .new = series->mean[NEW],
				 .measured_new = series->mean[NEW],
				 .p = NAN,
				 .q = NAN };

	if (series->count[side] >= TESTED_ON_ONE_SIDE && series->in_every_run[side] &&
	    (runs > 1 || cost >= BURST * total))
		change.p = (design->nr_looks ?: 1) * pow(odds / (odds + 1), series->count[side]);
	if (side == NEW) {
		change.change = change.low = change.high = NAN;
		change.least_growth = cost * (exp(-half_width) - unseen);
		change.most_growth = cost * exp(half_width);
	} else {
		change.change = change.low = cost ? -1 : NAN;
		change.high = cost ? unseen - 1 : NAN;
		change.least_growth = -cost;
		change.most_growth = cost * (unseen - 1);
	}
	return change;
}
