// SPDX-License-Identifier: GPL-2.0
#include "stats/latent-factors.h"

#include <math.h>

enum { POWER_ITERATIONS = 100 };

/* What a row does apart from the others. */
struct remainder {
	double loadings[MAX_FACTORS];
	struct row_variance variance;
};

static double latent_factors__deviation(const struct latent_factors *factors,
					const struct series *series, size_t run)
{
	return series->residuals[run] - (factors->speed ? factors->speed[run] : 0);
}

static double latent_factors__loading(const struct latent_factors *factors,
				      const struct series *series, const double *scores)
{
	double sum = 0;

	for (size_t run = 0; run < design__nr_runs(factors->design); run++)
		sum += latent_factors__deviation(factors, series, run) * scores[run];
	return sum;
}

static double latent_factors__squares(const struct latent_factors *factors,
				      const struct series *series)
{
	double squares = 0;

	for (size_t run = 0; run < design__nr_runs(factors->design); run++)
		squares += square(latent_factors__deviation(factors, series, run));
	return squares;
}

/* A row with noise of its own gets less weight, so that it cannot pass for the machine. */
static double latent_factors__weight(const struct latent_factors *factors,
				     const struct series *series)
{
	return fmin(series__weight(series),
		    design__df(factors->design) / latent_factors__squares(factors, series));
}

/*
 * A row's loading on a factor that is made of the other rows alone. The scores are a weighted sum
 * of the rows' deviations, so the row's own share of that sum can be taken out again. @squares is
 * what the earlier factors left of the row.
 */
static double held_out_loading(double loading, double squares, double share)
{
	double length = sqrt(1 - 2 * share * loading + square(share) * squares);

	return length > 1e-6 ? (loading - share * squares) / length : 0;
}

static struct remainder latent_factors__remainder(const struct latent_factors *factors,
						  const struct series *series)
{
	double squares = latent_factors__squares(factors, series), unexplained = squares;
	double df = design__df(factors->design) - (double)factors->nr_factors;
	double weight = latent_factors__weight(factors, series);
	struct remainder rest = { 0 };

	for (size_t k = 0; k < factors->nr_factors; k++) {
		double loading = latent_factors__loading(factors, series, factors->scores[k]);

		rest.loadings[k] = held_out_loading(loading, squares,
						    weight * loading / factors->eigenvalues[k]);
		squares -= square(loading);
		unexplained -= square(rest.loadings[k]);
	}
	rest.variance = (struct row_variance){ fmax(unexplained, 0) / df, series->sampling, df };
	return rest;
}

/* Starts from each run's median across rows, and refines that to a weighted mean. */
static void latent_factors__find_speed(struct latent_factors *factors, const struct hot_rows *rows)
{
	size_t nr_runs = design__nr_runs(factors->design);
	struct weighted_list column = { 0 };

	factors->speed = xcalloc(nr_runs, sizeof(*factors->speed));
	for (size_t run = 0; run < nr_runs; run++) {
		vector__for_each(rows, row)
			vector__push(&column, { row->residuals[run], series__weight(row) });
		factors->speed[run] = weighted_list__median(&column);
	}
	vector__exit(&column);

	for (int round = 0; round < 2; round++) {
		AUTO_FREE double *sums = xcalloc(nr_runs, sizeof(*sums));
		double total = 0;

		vector__for_each(rows, row) {
			double weight = latent_factors__weight(factors, row);

			for (size_t run = 0; run < nr_runs; run++)
				sums[run] += weight * row->residuals[run];
			total += weight;
		}
		for (size_t run = 0; run < nr_runs; run++)
			factors->speed[run] = sums[run] / total;
	}
}

/* Scales @scores to length 1 after taking the known factors out, and returns the length before. */
static double latent_factors__orthonormalize(const struct latent_factors *factors, double *scores)
{
	size_t nr_runs = design__nr_runs(factors->design);

	for (size_t k = 0; k < factors->nr_factors; k++) {
		double shared = dot(scores, factors->scores[k], nr_runs);

		for (size_t run = 0; run < nr_runs; run++)
			scores[run] -= shared * factors->scores[k][run];
	}

	double length = sqrt(dot(scores, scores, nr_runs));

	for (size_t run = 0; run < nr_runs; run++)
		scores[run] /= length;
	return length;
}

/* The largest eigenvalue that independent rows would give, by the Marchenko-Pastur law. */
static double latent_factors__noise_edge(const struct latent_factors *factors,
					 const struct hot_rows *rows, const double *weights)
{
	double df = design__df(factors->design) - (double)factors->nr_factors, trace = 0;

	for (size_t i = 0; i < rows->len; i++)
		trace += weights[i] * latent_factors__squares(factors, &rows->items[i]);
	for (size_t k = 0; k < factors->nr_factors; k++)
		trace -= factors->eigenvalues[k];
	return trace / df * square(1 + sqrt(df / (double)rows->len));
}

/* Adds the next principal component, by power iteration. False if it is no more than noise. */
static bool latent_factors__add_component(struct latent_factors *factors,
					  const struct hot_rows *rows, const double *weights)
{
	size_t nr_runs = design__nr_runs(factors->design);
	AUTO_FREE double *scores = xcalloc(nr_runs, sizeof(*scores));
	AUTO_FREE double *next = xcalloc(nr_runs, sizeof(*next));
	double eigenvalue = 0;

	for (size_t run = 0; run < nr_runs; run++)
		scores[run] = sin(square((double)(run + 1))); /* Any start without a pattern. */
	for (int i = 0; i < POWER_ITERATIONS; i++) {
		memset(next, 0, nr_runs * sizeof(*next));
		vector__for_each(rows, row) {
			double loading = weights[row - rows->items] *
					 latent_factors__loading(factors, row, scores);

			for (size_t run = 0; run < nr_runs; run++)
				next[run] += loading * latent_factors__deviation(factors, row, run);
		}
		eigenvalue = latent_factors__orthonormalize(factors, next);
		if (eigenvalue < 1e-9)
			return false;
		memcpy(scores, next, nr_runs * sizeof(*next));
	}
	if (eigenvalue < latent_factors__noise_edge(factors, rows, weights))
		return false;
	factors->eigenvalues[factors->nr_factors] = eigenvalue;
	factors->scores[factors->nr_factors++] = steal(scores);
	return true;
}

static void latent_factors__find_components(struct latent_factors *factors,
					    const struct hot_rows *rows, size_t wanted)
{
	AUTO_FREE double *weights = xcalloc(rows->len, sizeof(*weights));

	vector__for_each(rows, row)
		weights[row - rows->items] = latent_factors__weight(factors, row);
	while (factors->nr_factors < wanted &&
	       latent_factors__add_component(factors, rows, weights))
		;
}

static void latent_factors__find_prior(struct latent_factors *factors, const struct hot_rows *rows)
{
	struct row_variance variances[PRIOR_ROWS] = { 0 };
	size_t count = min(rows->len, ARRAY_SIZE(variances));

	for (size_t i = 0; i < count; i++)
		variances[i] = latent_factors__remainder(factors, &rows->items[i]).variance;
	factors->prior = prior__fit(variances, count);
}

static void latent_factors__find_loading_variances(struct latent_factors *factors,
						   const struct hot_rows *rows)
{
	double sums[MAX_FACTORS] = { 0 }, total = 0;

	vector__for_each(rows, row) {
		struct remainder rest = latent_factors__remainder(factors, row);
		double variance = prior__moderate(&factors->prior, rest.variance).value;
		double weight = fmin(series__weight(row), 1 / variance);

		for (size_t k = 0; k < factors->nr_factors; k++)
			sums[k] += weight * (square(rest.loadings[k]) - variance);
		total += weight;
	}
	for (size_t k = 0; k < factors->nr_factors; k++)
		factors->loading_variances[k] = fmax(sums[k] / total, 0);
}

struct latent_factors latent_factors__find(const struct design *design, const struct hot_rows *rows,
					   bool with_speed, size_t nr_factors)
{
	struct latent_factors factors = { .design = design };

	if (with_speed) {
		latent_factors__find_speed(&factors, rows);
		latent_factors__find_components(&factors, rows, nr_factors);
	}
	latent_factors__find_prior(&factors, rows);
	latent_factors__find_loading_variances(&factors, rows);
	return factors;
}

void latent_factors__exit(struct latent_factors *factors)
{
	free(factors->speed);
	for (size_t k = 0; k < factors->nr_factors; k++)
		free(factors->scores[k]);
	*factors = (struct latent_factors){ 0 };
}

struct response latent_factors__response(const struct latent_factors *factors,
					 const struct series *series)
{
	struct remainder rest = latent_factors__remainder(factors, series);
	struct response response = { .terms = { 1 },
				     .variance = prior__moderate(&factors->prior, rest.variance) };
	double variance = response.variance.value;

	/* With the speed left in, all rows share one noise, so the prior adds no knowledge. */
	if (!factors->speed)
		response.variance.df = rest.variance.df;

	/* A noisy row's loading is mostly noise, and is shrunk toward zero. */
	for (size_t k = 0; k < factors->nr_factors; k++) {
		double reliability =
			factors->loading_variances[k] / (factors->loading_variances[k] + variance);

		response.terms[k + 1] = reliability * rest.loadings[k];
		response.term_variances[k + 1] = reliability * variance;
	}
	return response;
}
