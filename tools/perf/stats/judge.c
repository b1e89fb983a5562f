// SPDX-License-Identifier: GPL-2.0
#include "stats/judge.h"

#include <math.h>

/* A row is tested if one side has the first many samples in a run, or the second in all. */
enum { TESTED_PER_RUN = 20, TESTED_IN_ALL = 100 };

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

static struct estimate noise__estimate(const struct noise *noise, const struct series *series)
{
	double shift = series__plain_shift(series);

	if (!design__measures_noise(&noise->design))
		return estimate__by_margin(shift,
					   series->sampling * design__leverage(&noise->design),
					   noise__margin(noise, shift));

	struct response response = latent_factors__response(&noise->factors, series);

	if (noise->treatment == TREATMENT_CORRECTED)
		shift = series->shift - correction__explained(&noise->correction, &response);
	return estimate__by_t(shift,
			      correction__variance(&noise->correction, &noise->factors, &response),
			      response.df);
}

struct change noise__judge(const struct noise *noise, const struct cost *costs)
{
	AUTO_FREE double *residuals = xcalloc(design__nr_runs(&noise->design), sizeof(*residuals));
	struct series series = series__of(&noise->design, costs, residuals);

	if (!series.mean[OLD] || !series.mean[NEW])
		return judge_one_sided(&series, &noise->design,
				       series.mean[NEW] && noise->treatment != TREATMENT_SHARES ?
					       noise->total.new :
					       noise->total.old);

	struct change change = change__of(&series, noise__estimate(noise, &series));

	if (!series__is_testable(&series, &noise->design))
		change.p = NAN;
	return change;
}
