/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Robust empirical Bayes for the rows' variances, after limma. A few runs measure a row's variance
 * poorly, so it is shrunk toward the typical one, as far as the rows prove to be alike.
 */
#pragma once

#include "lib/macros.h"

/* The prior is learnt from this many of the hottest rows. In colder ones, sampling drowns it. */
enum { PRIOR_ROWS = 32 };

/* The variance of a row's logarithm from run to run. */
struct row_variance {
	double value;
	double sampling; /* The part that sampling alone is expected to give. */
	double df; /* Degrees of freedom. */
};

struct prior {
	double excess; /* The variance that a typical row has beyond its sampling. */
	double df; /* The degrees of freedom that the typical variance counts for. */
	double ratios[PRIOR_ROWS]; /* Each row's variance over the typical one, in rising order. */
	size_t nr_rows;
};

/* The @rows have the same degrees of freedom, and number at most PRIOR_ROWS. */
struct prior prior__fit(const struct row_variance *rows, size_t nr_rows);
/* The posterior variance. A row with noise of its own keeps the variance that it showed. */
struct row_variance prior__moderate(const struct prior *prior, struct row_variance row);
