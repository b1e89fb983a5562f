/* SPDX-License-Identifier: GPL-2.0 */
/* The tests that need to know nothing of other rows. */
#pragma once

#include "stats/change.h"
#include "stats/series.h"

/* Where noise cannot be measured, the factor by which a busy machine is assumed to move a row. */
#define ASSUMED_NOISE 2.5

/* A shift of the logarithm, how far its 95% interval reaches, and its p-value. */
struct estimate {
	double shift, half_width, p;
};

struct estimate estimate__by_t(double shift, double variance, double df);
/* Only what lies beyond a @margin for the noise counts, and is held against the sampling error. */
struct estimate estimate__by_margin(double shift, double variance, double margin);
/* An uncorrected change is that of the means, so that it agrees with the costs beside it. */
double series__plain_shift(const struct series *series);
struct change change__of(const struct series *series, struct estimate estimate);
/* For a cost that one side lacks. Could chance have put all its samples on the other? */
struct change judge_one_sided(const struct series *series, const struct design *design,
			      double total);
/* For a total, which nothing is taken out of. It comes with its verdict. @costs is by run. */
struct change judge_total(const struct design *design, const struct cost *costs);
