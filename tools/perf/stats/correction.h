/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How far the machine's speed and latent factors differed between the sides. Most rows are taken to
 * be unchanged, so it is what they agree on: a robust regression of their shifts on their loadings.
 */
#pragma once

#include "stats/latent-factors.h"

/* All zeros corrects nothing. */
struct correction {
	size_t nr_terms;
	double amounts[MAX_TERMS]; /* For the terms of a response. */
	struct matrix covariance;
};

/* Starts from a common shift of @start, and settles on the nearest that rows agree on. */
struct correction correction__fit(const struct latent_factors *factors, const struct hot_rows *rows,
				  double start);

/* The part of a row's shift that it explains, and the variance of what is left. */
double correction__explained(const struct correction *correction, const struct response *response);
double correction__variance(const struct correction *correction, const struct design *design,
			    const struct response *response);
/* What it leaves of a row's shift, in standard errors. */
double correction__residual(const struct correction *correction,
			    const struct latent_factors *factors, const struct series *row);

/* The p-value of so large an @amount of a term, given how that varies within the sides. */
double latent_factors__p_value(const struct latent_factors *factors, size_t term, double amount);
