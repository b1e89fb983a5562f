/* SPDX-License-Identifier: GPL-2.0 */
/* One row's costs in the runs of two sides, on the scale that the tests work on. */
#pragma once

#include "profile/profile.h"

enum { OLD, NEW };

/* The runs of a comparison: the old side's, and then the new side's. */
struct design {
	size_t nr_runs[2];
	const double *divisors; /* By run: what its costs are divided by, such as its work. */
	/* These are variances of the logarithm of new over old that more runs do not reduce. */
	double drift_variance; /* Of the machine's speed, between sides that were recorded apart. */
	double row_drift_variance; /* Of each row's own drift beside that. Totals ignore it. */
	double scaling_variance; /* Of scaling runs up by what their samples missed. */
};

static inline size_t design__nr_runs(const struct design *design)
{
	return design->nr_runs[OLD] + design->nr_runs[NEW];
}

/* What is left to measure the noise with, once each side has its mean. */
static inline double design__df(const struct design *design)
{
	return (double)design__nr_runs(design) - 2;
}

/* With fewer runs, the noise cannot be measured and is assumed to be large. */
static inline bool design__measures_noise(const struct design *design)
{
	return design__df(design) >= 2;
}

/* The variance of the difference between the sides' means, for runs of variance 1. */
static inline double design__leverage(const struct design *design)
{
	return 1.0 / (double)design->nr_runs[OLD] + 1.0 / (double)design->nr_runs[NEW];
}

struct series {
	double mean[2]; /* The cost of a run. */
	double count[2]; /* The samples of equal weight that all of a side's runs are worth. */
	bool in_every_run[2];
	double shift; /* The new side's mean logarithm less the old side's. */
	double sampling; /* The variance that sampling alone gives to one run's logarithm. */
	double *residuals; /* By run: the logarithm less its side's mean. */
};

/* @costs and @residuals have an item for each run. */
struct series series__of(const struct design *design, const struct cost *costs, double *residuals);

static inline double series__count_per_run(const struct series *series, const struct design *design,
					   int side)
{
	return series->count[side] / (double)design->nr_runs[side];
}
