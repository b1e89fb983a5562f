/* SPDX-License-Identifier: GPL-2.0 */
/* One row's costs in the runs of two sides, on the scale that the tests work on. */
#pragma once

#include "profile/profile.h"

enum { OLD, NEW };

/* The runs of a comparison: the old side's, and then the new side's. */
struct design {
	size_t nr_runs[2];
	const double *divisors; /* By run: what its costs are divided by, such as its work. */
	/* By old run, the new run that was its neighbour in time. NULL if the runs are not paired.
	 */
	const uint32_t *partners;
	/* Otherwise only totals are tested in pairs, and rows keep their degrees of freedom. */
	bool pairs_rows;
	bool exact; /* Every run was counted, and none sampled. */
	/* If only some were: the others' mean period, at which the counts are taken to be sampled.
	 */
	double mixed_period;
	unsigned int nr_looks; /* The tests that share the error rate, if more runs may follow. */
	/*
	 * The rest adds to the variance of the logarithm of new over old, and more runs do not
	 * reduce it. Zeros allow for nothing.
	 */
	double drift_ratio; /* Drift as a multiple of a cost's variance between runs. */
	double drift_variance; /* Drift of the machine's speed that the runs give no sign of. */
	double row_drift_variance; /* Each row's own drift beside that. Totals ignore it. */
	double scaling_variance; /* The error of scaling runs up by what their samples missed. */
};

static inline size_t design__nr_runs(const struct design *design)
{
	return design->nr_runs[OLD] + design->nr_runs[NEW];
}

/* The degrees of freedom that are left to measure the noise, once each side has its mean. */
static inline double design__df(const struct design *design)
{
	if (design->pairs_rows)
		return (double)design->nr_runs[OLD] - 1;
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

/*
 * The drift that goes with a @variance between runs. It is a neighbour's load that wanders:
 * @sampling does not, nor does the jitter that even a quiet machine has.
 */
static inline double design__drift_of(const struct design *design, double variance, double sampling)
{
	const double jitter = 0.03;

	return design->drift_ratio * max(variance - sampling - jitter * jitter, 0.0);
}

/* The variance of the errors that all rows share, and that the runs cannot show. */
static inline double design__common_variance(const struct design *design)
{
	return design->drift_variance + design->scaling_variance;
}

/* A row's costs in the runs of a design, in their order. A run that is left out cost nothing. */
struct sparse_costs {
	const struct cost *costs;
	const uint32_t *runs; /* The run of each cost. NULL if no run is left out. */
	size_t len;
};

static inline size_t sparse_costs__run(const struct sparse_costs *costs, size_t index)
{
	return costs->runs ? costs->runs[index] : index;
}

struct series {
	double mean[2]; /* The cost of a run. */
	double count[2]; /* The samples of equal weight that all of a side's runs are worth. */
	double period[2]; /* The cost of one such sample. */
	bool in_every_run[2];
	double sampling; /* The variance that sampling alone gives to one run's logarithm. */
	/* series__add_residuals() sets the rest. */
	double shift; /* The new side's mean logarithm less the old side's. */
	double *residuals; /* By run: the logarithm less its side's mean. */
	double squares[2]; /* The sum of a side's squared residuals. */
};

struct series series__of(const struct design *design, const struct sparse_costs *costs);
/* Borrows @residuals, which has room for every run. */
void series__add_residuals(struct series *series, const struct design *design,
			   const struct sparse_costs *costs, double *residuals);

static inline double series__count_per_run(const struct series *series, const struct design *design,
					   int side)
{
	return series->count[side] / (double)design->nr_runs[side];
}
