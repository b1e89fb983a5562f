/* SPDX-License-Identifier: GPL-2.0 */
/* The tests that need to know nothing of other rows. */
#pragma once

#include "stats/change.h"
#include "stats/series.h"

/* Where noise cannot be measured, the factor by which a busy machine is assumed to move a row. */
#define ASSUMED_NOISE 2.5

/* A shift of the logarithm, the half-width of its 95% interval, and its p-value. */
struct estimate {
	double shift, half_width, p;
};

/* The variance of a shift. */
struct uncertainty {
	double measured, df; /* The part that the runs show, and its degrees of freedom. */
	double assumed; /* The part that they cannot show, such as a day's drift. */
	unsigned int nr_looks; /* As in struct design. */
};

struct estimate estimate__by_t(double shift, struct uncertainty uncertainty);
/* Only what lies beyond a @margin for the noise counts, and is held against the @variance. */
struct estimate estimate__by_margin(double shift, double variance, double margin);
/* An uncorrected change is that of the means, so that it agrees with the costs beside it. */
double series__plain_shift(const struct series *series);
struct change change__of(const struct series *series, struct estimate estimate);
/* For a cost that one side lacks. Could chance have put all its samples on the other? */
struct change judge_one_sided(const struct series *series, const struct design *design,
			      double total);
