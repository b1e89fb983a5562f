// SPDX-License-Identifier: GPL-2.0
#include "stats/correction.h"

#include <math.h>

#include "stats/estimate.h"

enum { GENTLE_ROUNDS = 10, ROUNDS = 20 };

/* A row this many standard errors away from the fit has no weight in it. */
#define OUTLIER 4.0

/* How far a term differs between the sides by chance. */
static struct uncertainty latent_factors__uncertainty(const struct latent_factors *factors,
						      size_t term)
{
	const struct design *design = factors->design;
	double squares = term ? 1 : dot(factors->speed, factors->speed, design__nr_runs(design));
	double variance = fmax(squares / design__df(design), 1e-6);

	return (struct uncertainty){
		.measured =
			variance * design__leverage(design) + design__drift_of(design, variance, 0),
		.df = design__df(design),
		.assumed = term ? 0 : design__common_variance(design),
	};
}

double latent_factors__p_value(const struct latent_factors *factors, size_t term, double amount)
{
	return estimate__by_t(amount, latent_factors__uncertainty(factors, term)).p;
}

double correction__explained(const struct correction *correction, const struct response *response)
{
	return dot(correction->amounts, response->terms, correction->nr_terms);
}

/* Without the uncertainty of the amounts themselves. */
static double correction__row_variance(const struct correction *correction,
				       const struct design *design, const struct response *response)
{
	const struct row_variance *own = &response->variance;
	double variance = own->value * design__leverage(design) +
			  design__drift_of(design, own->value, own->sampling);

	for (size_t k = 0; k < correction->nr_terms; k++)
		variance += response->term_variances[k] * square(correction->amounts[k]);
	return variance;
}

double correction__variance(const struct correction *correction, const struct design *design,
			    const struct response *response)
{
	double variance = correction__row_variance(correction, design, response);

	for (size_t k = 0; k < correction->nr_terms; k++)
		variance += response->terms[k] * dot(correction->covariance.at[k], response->terms,
						     correction->nr_terms);
	return variance;
}

/* How far an unchanged row's shift scatters around the fit. */
static double correction__scatter(const struct correction *correction, const struct design *design,
				  const struct response *response)
{
	return correction__row_variance(correction, design, response) + design->row_drift_variance;
}

double correction__residual(const struct correction *correction,
			    const struct latent_factors *factors, const struct series *row)
{
	struct response response = latent_factors__response(factors, row);

	return (row->shift - correction__explained(correction, &response)) /
	       sqrt(correction__scatter(correction, factors->design, &response));
}

/* Cauchy's weights find the way from a poor start; Tukey's then shut outliers out altogether. */
static double robust_weight(double squared_errors, bool gentle)
{
	if (gentle)
		return 1 / (1 + squared_errors / OUTLIER);
	return square(fmax(1 - squared_errors / square(OUTLIER), 0));
}

/* One round of reweighted least squares. The priors keep it solvable. */
static void correction__refine(struct correction *correction, const struct latent_factors *factors,
			       const struct hot_rows *rows, const struct response *responses,
			       bool gentle)
{
	size_t size = correction->nr_terms;
	double moments[MAX_TERMS] = { 0 };
	struct matrix normal = { 0 };

	for (size_t k = 0; k < size; k++) {
		struct uncertainty prior = latent_factors__uncertainty(factors, k);

		normal.at[k][k] = 1 / (prior.measured + prior.assumed);
	}
	for (size_t i = 0; i < rows->len; i++) {
		const double *terms = responses[i].terms;
		double shift = rows->items[i].shift;
		double variance = correction__scatter(correction, factors->design, &responses[i]);
		double error = shift - correction__explained(correction, &responses[i]);
		double weight = robust_weight(square(error) / variance, gentle) / variance;

		for (size_t k = 0; k < size; k++) {
			moments[k] += weight * terms[k] * shift;
			for (size_t j = 0; j < size; j++)
				normal.at[k][j] += weight * terms[k] * terms[j];
		}
	}
	matrix__invert(&normal, size);
	for (size_t k = 0; k < size; k++)
		correction->amounts[k] = dot(normal.at[k], moments, size);
	correction->covariance = normal;
}

struct correction correction__fit(const struct latent_factors *factors, const struct hot_rows *rows,
				  double start)
{
	struct correction correction = { .nr_terms = factors->nr_factors + 1,
					 .amounts = { start } };
	AUTO_FREE struct response *responses = xcalloc(rows->len, sizeof(*responses));

	for (size_t i = 0; i < rows->len; i++)
		responses[i] = latent_factors__response(factors, &rows->items[i]);
	for (int round = 0; round < ROUNDS; round++)
		correction__refine(&correction, factors, rows, responses, round < GENTLE_ROUNDS);
	return correction;
}
