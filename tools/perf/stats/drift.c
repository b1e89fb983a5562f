// SPDX-License-Identifier: GPL-2.0
#include "stats/drift.h"

#include <math.h>

#include "stats/numeric.h"

enum { MINUTE = 60, DAY = 24 * 60 * MINUTE };

/* A busy machine wanders within seconds. Both figures are calibrated on real runs. */
#define FULL_DRIFT_RATIO 1.0
#define HALF_DRIFT_SECONDS 3.0

/* Even a quiet one changes in time. These standard deviations of logarithms are assumptions. */
#define DAY_DRIFT 0.06
#define HOST_DRIFT 0.15
/* A row's own drift, as a share of the standard deviation of the common one. */
#define ROW_SHARE (2.0 / 3)

void design__allow_for_drift(struct design *design, const struct separation *separation)
{
	double gap = separation->apart ? fmax(separation->gap, 0) : 0;

	design->drift_ratio = FULL_DRIFT_RATIO * gap / (gap + HALF_DRIFT_SECONDS);
	design->drift_variance =
		square(DAY_DRIFT * log1p(gap / MINUTE) / log1p((double)DAY / MINUTE));
	if (separation->other_host) {
		design->drift_ratio = FULL_DRIFT_RATIO;
		design->drift_variance += square(HOST_DRIFT);
	}
	design->row_drift_variance = square(ROW_SHARE) * design->drift_variance;
}
