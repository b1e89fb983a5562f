// SPDX-License-Identifier: GPL-2.0
#include "stats/correction.h"

#include <math.h>

enum { GENTLE_ROUNDS = 10, ROUNDS = 20 };

/* A row this many standard errors away from the fit has no say in it. */
#define OUTLIER 4.0
/* One this far away does not bear it out. */
#define DISSENT 2.0

/* The variance that chance gives to the difference of a term between the sides. */
static double latent_factors__prior(const struct latent_factors *factors, size_t term)
{
	const struct design *design = factors->design;
	double squares = term ? 1 : dot(factors->speed, factors->speed, design__nr_runs(design));

	return fmax(squares / design__df(design), 1e-6) * design__leverage(design);
}

double latent_factors__chance(const struct latent_factors *factors, size_t term, double amount)
{
	return t_test(amount / sqrt(latent_factors__prior(factors, term)),
		      design__df(factors->design));
}

double correction__explained(const struct correction *correction, const struct response *response)
{
	return dot(correction->amounts, response->terms, correction->nr_terms);
}

/* Without the doubt about the amounts themselves. */
static double correction__row_variance(const struct correction *correction,
				       const struct latent_factors *factors,
				       const struct response *response)
{
	double leverage = design__leverage(factors->design);

	for (size_t k = 0; k < correction->nr_terms; k++)
		leverage += response->term_variances[k] * square(correction->amounts[k]);
	return response->variance * leverage;
}

double correction__variance(const struct correction *correction,
			    const struct latent_factors *factors, const struct response *response)
{
	double variance = correction__row_variance(correction, factors, response);

	for (size_t k = 0; k < correction->nr_terms; k++)
		variance += response->terms[k] * dot(correction->covariance.at[k], response->terms,
						     correction->nr_terms);
	return variance;
}

bool correction__fits(const struct correction *correction, const struct latent_factors *factors,
		      const struct series *row)
{
	struct response response = latent_factors__response(factors, row);

	return square(row->shift - correction__explained(correction, &response)) <
	       square(DISSENT) * correction__row_variance(correction, factors, &response);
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
	double pull[MAX_TERMS] = { 0 };
	struct matrix normal = { 0 };

	for (size_t k = 0; k < size; k++)
		normal.at[k][k] = 1 / latent_factors__prior(factors, k);
	for (size_t i = 0; i < rows->len; i++) {
		const double *terms = responses[i].terms;
		double shift = rows->items[i].shift;
		double variance = correction__row_variance(correction, factors, &responses[i]);
		double error = shift - correction__explained(correction, &responses[i]);
		double weight = robust_weight(square(error) / variance, gentle) / variance;

		for (size_t k = 0; k < size; k++) {
			pull[k] += weight * terms[k] * shift;
			for (size_t j = 0; j < size; j++)
				normal.at[k][j] += weight * terms[k] * terms[j];
		}
	}
	matrix__invert(&normal, size);
	for (size_t k = 0; k < size; k++)
		correction->amounts[k] = dot(normal.at[k], pull, size);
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
