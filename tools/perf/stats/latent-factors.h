/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the hot rows have in common from one run to the next, within a side: the machine's speed,
 * which moves them all alike, and latent factors, such as a neighbour that competes for memory,
 * which move each row by its own loading.
 */
#pragma once

#include "stats/numeric.h"
#include "stats/prior.h"
#include "stats/series.h"

enum { MAX_FACTORS = MAX_TERMS - 1 };

/* The rows that have enough samples to learn from, the hottest first. */
struct hot_rows {
	struct series *items;
	size_t len, capacity;
};

struct latent_factors {
	const struct design *design;
	double *speed; /* By run, as a logarithm. NULL if it is not to be taken out. */
	size_t nr_factors;
	double *scores[MAX_FACTORS]; /* By run. Each has length 1, and they are orthogonal. */
	double eigenvalues[MAX_FACTORS];
	double loading_variances[MAX_FACTORS]; /* How much the rows' true loadings vary. */
	struct prior prior; /* Of the variance that they leave in a row. */
};

/* How one row goes with them. */
struct response {
	double terms[MAX_TERMS]; /* 1 for the speed, then its loading on each latent factor. */
	double term_variances[MAX_TERMS];
	struct row_variance variance; /* What is left once they are taken out. */
};

/* Borrows @design. With @with_speed false, nothing is taken out and only the prior is learnt. */
struct latent_factors latent_factors__find(const struct design *design, const struct hot_rows *rows,
					   bool with_speed, size_t nr_factors);
void latent_factors__exit(struct latent_factors *factors);
struct response latent_factors__response(const struct latent_factors *factors,
					 const struct series *series);

/* A row's weight in what rows have in common. Even the hottest has only so much. */
static inline double series__weight(const struct series *series)
{
	const double noise_of_any_row = 0.05;

	return 1 / (series->sampling + square(noise_of_any_row));
}
