// SPDX-License-Identifier: GPL-2.0
#include "stats/latent-factors.h"

#include <math.h>

enum {
	POWER_ITERATIONS = 100,
	/* The excess is learnt from this many rows. In colder ones, sampling drowns it. */
	POOLED_ROWS = 32,
	POOLED_FREEDOM = 6,
};

/* What a row does apart from the others. */
struct remainder {
	double loadings[MAX_FACTORS];
	double squares;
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

static struct remainder latent_factors__remainder(const struct latent_factors *factors,
						  const struct series *series)
{
	struct remainder rest = { 0 };

	for (size_t run = 0; run < design__nr_runs(factors->design); run++)
		rest.squares += square(latent_factors__deviation(factors, series, run));
	for (size_t k = 0; k < factors->nr_factors; k++) {
		rest.loadings[k] = latent_factors__loading(factors, series, factors->scores[k]);
		rest.squares = fmax(rest.squares - square(rest.loadings[k]), 0);
	}
	return rest;
}

static double latent_factors__df(const struct latent_factors *factors)
{
	return design__df(factors->design) - (double)factors->nr_factors;
}

/* A row that is erratic by itself gets less of a say. */
static double latent_factors__weight(const struct latent_factors *factors,
				     const struct series *series)
{
	return fmin(series__weight(series),
		    latent_factors__df(factors) /
			    latent_factors__remainder(factors, series).squares);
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

/* Scales @scores to length 1 after taking the known latent factors out. False if nothing is left.
 */
static bool latent_factors__orthonormalize(const struct latent_factors *factors, double *scores)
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
	return length > 1e-9;
}

/* Adds the next principal component, by power iteration. False if the rows have no more. */
static bool latent_factors__add_component(struct latent_factors *factors,
					  const struct hot_rows *rows, const double *weights)
{
	size_t nr_runs = design__nr_runs(factors->design);
	AUTO_FREE double *scores = xcalloc(nr_runs, sizeof(*scores));
	AUTO_FREE double *next = xcalloc(nr_runs, sizeof(*next));

	for (size_t run = 0; run < nr_runs; run++)
		scores[run] = sin(square((double)(run + 1))); /* Any start without a pattern. */
	for (int i = 0; i < POWER_ITERATIONS; i++) {
		memset(next, 0, nr_runs * sizeof(*next));
		vector__for_each(rows, row) {
			double pull = weights[row - rows->items] *
				      latent_factors__loading(factors, row, scores);

			for (size_t run = 0; run < nr_runs; run++)
				next[run] += pull * latent_factors__deviation(factors, row, run);
		}
		if (!latent_factors__orthonormalize(factors, next))
			return false;
		memcpy(scores, next, nr_runs * sizeof(*next));
	}
	factors->scores[factors->nr_factors++] = steal(scores);
	return true;
}

static void latent_factors__find_components(struct latent_factors *factors,
					    const struct hot_rows *rows, size_t wanted)
{
	/* The rows that a latent factor moves most look erratic, so they are held back less than
	 * above. */
	const double leniency = 4;
	AUTO_FREE double *weights = xcalloc(rows->len, sizeof(*weights));

	vector__for_each(rows, row)
		weights[row - rows->items] =
			fmin(series__weight(row),
			     leniency * latent_factors__df(factors) /
				     latent_factors__remainder(factors, row).squares);
	while (factors->nr_factors < wanted &&
	       latent_factors__add_component(factors, rows, weights))
		;
}

static void latent_factors__find_excess(struct latent_factors *factors, const struct hot_rows *rows)
{
	double df = latent_factors__df(factors);
	/* The median of an estimated variance lies below its mean by about this factor. */
	double median_bias = pow(1 - 2 / (9 * df), 3);
	struct weighted_list excesses = { 0 };

	for (size_t i = 0; i < min(rows->len, (size_t)POOLED_ROWS); i++) {
		double variance = latent_factors__remainder(factors, &rows->items[i]).squares / df;

		vector__push(&excesses, { variance / median_bias - rows->items[i].sampling, 1 });
	}
	factors->excess = fmax(weighted_list__median(&excesses), 0);
	factors->prior_df = fmin((double)rows->len, POOLED_FREEDOM);
	vector__exit(&excesses);
}

/* A row's own variance, drawn toward the typical one, and never below that of its sampling. */
static double latent_factors__variance(const struct latent_factors *factors,
				       const struct series *series, const struct remainder *rest)
{
	double typical = series->sampling + factors->excess;

	return fmax((factors->prior_df * typical + rest->squares) /
			    (factors->prior_df + latent_factors__df(factors)),
		    series->sampling);
}

static void latent_factors__find_spread(struct latent_factors *factors, const struct hot_rows *rows)
{
	double total = 0;

	vector__for_each(rows, row) {
		struct remainder rest = latent_factors__remainder(factors, row);

		for (size_t k = 0; k < factors->nr_factors; k++)
			factors->spread[k] += series__weight(row) *
					      (square(rest.loadings[k]) -
					       latent_factors__variance(factors, row, &rest));
		total += series__weight(row);
	}
	for (size_t k = 0; k < factors->nr_factors; k++)
		factors->spread[k] = fmax(factors->spread[k] / total, 0);
}

struct latent_factors latent_factors__find(const struct design *design, const struct hot_rows *rows,
					   bool with_speed, size_t nr_factors)
{
	struct latent_factors factors = { .design = design };

	if (with_speed) {
		latent_factors__find_speed(&factors, rows);
		latent_factors__find_components(&factors, rows, nr_factors);
	}
	latent_factors__find_excess(&factors, rows);
	latent_factors__find_spread(&factors, rows);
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
	struct response response = {
		.terms = { 1 },
		.variance = latent_factors__variance(factors, series, &rest),
		/* With the speed left in, all rows tell of the same runs: pooling adds none. */
		.df = latent_factors__df(factors) + (factors->speed ? factors->prior_df : 0),
	};

	/* A noisy row's loading is mostly noise, and is believed only in part. */
	for (size_t k = 0; k < factors->nr_factors; k++) {
		double belief = factors->spread[k] / (factors->spread[k] + response.variance);

		response.terms[k + 1] = belief * rest.loadings[k];
		response.term_variances[k + 1] = belief;
	}
	return response;
}
