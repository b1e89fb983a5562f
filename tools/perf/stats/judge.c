// SPDX-License-Identifier: GPL-2.0
#include "stats/judge.h"

#include <math.h>

#include "stats/exact.h"

/* A row is tested if one side has the first many samples in a run, or the second in all. */
enum { TESTED_PER_RUN = 20, TESTED_IN_ALL = 100 };

/* A row is rare if fewer than one in this many runs have it. */
enum { RARE = 16 };

static bool series__is_testable(const struct series *series, const struct design *design)
{
	for (int side = OLD; side <= NEW; side++)
		if (series->count[side] >= TESTED_IN_ALL ||
		    series__count_per_run(series, design, side) >= TESTED_PER_RUN)
			return true;
	return false;
}

/* A shift that the other rows share makes the same one less telling, unless it is itself large. */
static double noise__margin(const struct noise *noise, double shift)
{
	double margin = log(ASSUMED_NOISE), common = noise->common_shift;

	return common * shift > 0 && fabs(common) < margin ? margin + fabs(common) : margin;
}

/* What the runs cannot show of a row's variance. Shares cancel all that the rows have in common. */
static double noise__assumed_variance(const struct noise *noise)
{
	const struct design *design = &noise->design;

	if (noise->treatment == TREATMENT_SHARES)
		return design->row_drift_variance;
	if (noise->treatment == TREATMENT_CORRECTED)
		return design->row_drift_variance + design->scaling_variance;
	return design->row_drift_variance + design__common_variance(design);
}

static struct estimate noise__estimate(const struct noise *noise, const struct series *series)
{
	double shift = series__plain_shift(series), assumed = noise__assumed_variance(noise);
	double sampling = series->sampling * design__leverage(&noise->design);

	if (!design__measures_noise(&noise->design))
		return estimate__by_margin(shift, sampling + assumed, noise__margin(noise, shift));

	struct response response = latent_factors__response(&noise->factors, series);
	double measured = correction__variance(&noise->correction, &noise->design, &response);

	if (noise->treatment == TREATMENT_CORRECTED)
		shift = series->shift - correction__explained(&noise->correction, &response);
	return estimate__by_t(shift, (struct uncertainty){ measured, response.variance.df, assumed,
							   noise->design.nr_looks });
}

static struct change noise__judge_series(const struct noise *noise, const struct series *series)
{
	if (!series->mean[OLD] || !series->mean[NEW]) {
		bool of_new_total = series->mean[NEW] && noise->treatment != TREATMENT_SHARES;

		return judge_one_sided(series, &noise->design,
				       of_new_total ? noise->total.new : noise->total.old);
	}

	struct change change = change__of(series, noise__estimate(noise, series));

	if (!series__is_testable(series, &noise->design))
		change.p = NAN;
	return change;
}

/*
 * The squared residuals of a row that only @side has, without a visit to the runs that lack it. Its
 * logarithms are those of a row without any cost, plus an excess in each run that has it.
 */
static double noise__sparse_squares(const struct noise *noise, const struct series *series,
				    const struct sparse_costs *costs, int side)
{
	double squares = noise->absent.squares[side], sum = 0;

	for (size_t i = 0; i < costs->len; i++) {
		double excess = log1p(2 * (double)costs->costs[i].period / series->period[side]);

		squares += excess *
			   (excess + 2 * noise->absent.residuals[sparse_costs__run(costs, i)]);
		sum += excess;
	}
	return squares - square(sum) / (double)noise->design.nr_runs[side];
}

static struct change noise__judge_samples(const struct noise *noise,
					  const struct sparse_costs *costs)
{
	const struct design *design = &noise->design;
	struct series series = series__of(design, costs);
	int side = series.mean[NEW] ? NEW : OLD;
	AUTO_FREE double *residuals = NULL;

	if (!series.mean[!side] && costs->len * RARE < design__nr_runs(design)) {
		series.squares[side] = noise__sparse_squares(noise, &series, costs, side);
	} else {
		residuals = xcalloc(design__nr_runs(design), sizeof(*residuals));
		series__add_residuals(&series, design, costs, residuals);
	}
	return noise__judge_series(noise, &series);
}

struct change noise__judge(const struct noise *noise, struct sparse_costs costs)
{
	struct design design = noise->design;
	struct change change =
		design.exact ? judge_exact(&design, &costs) : noise__judge_samples(noise, &costs);

	if (noise->work) {
		design.divisors = noise->work;
		change.measured_new = series__of(&design, &costs).mean[NEW];
	}
	return change;
}
