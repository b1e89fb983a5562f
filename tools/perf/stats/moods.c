// SPDX-License-Identifier: GPL-2.0
#include "stats/moods.h"

#include <math.h>

enum {
	POWER_ITERATIONS = 100,
	/* The excess is learnt from this many rows. In colder ones, sampling drowns it. */
	POOLED_ROWS = 32,
	POOLED_FREEDOM = 6,
};

/* What a row does apart from the others. */
struct remainder {
	double loadings[MAX_MOODS];
	double squares;
};

static double moods__deviation(const struct moods *moods, const struct series *series, size_t run)
{
	return series->residuals[run] - (moods->speed ? moods->speed[run] : 0);
}

static double moods__loading(const struct moods *moods, const struct series *series,
			     const double *scores)
{
	double sum = 0;

	for (size_t run = 0; run < design__nr_runs(moods->design); run++)
		sum += moods__deviation(moods, series, run) * scores[run];
	return sum;
}

static struct remainder moods__remainder(const struct moods *moods, const struct series *series)
{
	struct remainder rest = { 0 };

	for (size_t run = 0; run < design__nr_runs(moods->design); run++)
		rest.squares += square(moods__deviation(moods, series, run));
	for (size_t k = 0; k < moods->nr_moods; k++) {
		rest.loadings[k] = moods__loading(moods, series, moods->scores[k]);
		rest.squares = fmax(rest.squares - square(rest.loadings[k]), 0);
	}
	return rest;
}

static double moods__freedom(const struct moods *moods)
{
	return design__freedom(moods->design) - (double)moods->nr_moods;
}

/* A row that is erratic by itself gets less of a say. */
static double moods__weight(const struct moods *moods, const struct series *series)
{
	return fmin(series__say(series),
		    moods__freedom(moods) / moods__remainder(moods, series).squares);
}

/* Starts from each run's median across rows, and refines that to a weighted mean. */
static void moods__find_speed(struct moods *moods, const struct hot_rows *rows)
{
	size_t nr_runs = design__nr_runs(moods->design);
	struct weighted_list column = { 0 };

	moods->speed = xcalloc(nr_runs, sizeof(*moods->speed));
	for (size_t run = 0; run < nr_runs; run++) {
		vector__for_each(rows, row)
			vector__push(&column, { row->residuals[run], series__say(row) });
		moods->speed[run] = weighted_list__median(&column);
	}
	vector__exit(&column);

	for (int round = 0; round < 2; round++) {
		AUTO_FREE double *sums = xcalloc(nr_runs, sizeof(*sums));
		double total = 0;

		vector__for_each(rows, row) {
			double weight = moods__weight(moods, row);

			for (size_t run = 0; run < nr_runs; run++)
				sums[run] += weight * row->residuals[run];
			total += weight;
		}
		for (size_t run = 0; run < nr_runs; run++)
			moods->speed[run] = sums[run] / total;
	}
}

/* Scales @scores to length 1 after taking the known moods out. False if nothing is left. */
static bool moods__orthonormalize(const struct moods *moods, double *scores)
{
	size_t nr_runs = design__nr_runs(moods->design);

	for (size_t k = 0; k < moods->nr_moods; k++) {
		double shared = dot(scores, moods->scores[k], nr_runs);

		for (size_t run = 0; run < nr_runs; run++)
			scores[run] -= shared * moods->scores[k][run];
	}

	double length = sqrt(dot(scores, scores, nr_runs));

	for (size_t run = 0; run < nr_runs; run++)
		scores[run] /= length;
	return length > 1e-9;
}

/* Adds the next principal component, by power iteration. False if the rows have no more. */
static bool moods__add_component(struct moods *moods, const struct hot_rows *rows,
				 const double *weights)
{
	size_t nr_runs = design__nr_runs(moods->design);
	AUTO_FREE double *scores = xcalloc(nr_runs, sizeof(*scores));
	AUTO_FREE double *next = xcalloc(nr_runs, sizeof(*next));

	for (size_t run = 0; run < nr_runs; run++)
		scores[run] = sin(square((double)(run + 1))); /* Any start without a pattern. */
	for (int i = 0; i < POWER_ITERATIONS; i++) {
		memset(next, 0, nr_runs * sizeof(*next));
		vector__for_each(rows, row) {
			double pull =
				weights[row - rows->items] * moods__loading(moods, row, scores);

			for (size_t run = 0; run < nr_runs; run++)
				next[run] += pull * moods__deviation(moods, row, run);
		}
		if (!moods__orthonormalize(moods, next))
			return false;
		memcpy(scores, next, nr_runs * sizeof(*next));
	}
	moods->scores[moods->nr_moods++] = steal(scores);
	return true;
}

static void moods__find_components(struct moods *moods, const struct hot_rows *rows, size_t wanted)
{
	/* The rows that a mood moves most look erratic, so they are held back less than above. */
	const double leniency = 4;
	AUTO_FREE double *weights = xcalloc(rows->len, sizeof(*weights));

	vector__for_each(rows, row)
		weights[row - rows->items] =
			fmin(series__say(row), leniency * moods__freedom(moods) /
						       moods__remainder(moods, row).squares);
	while (moods->nr_moods < wanted && moods__add_component(moods, rows, weights))
		;
}

static void moods__find_excess(struct moods *moods, const struct hot_rows *rows)
{
	double freedom = moods__freedom(moods);
	/* The median of an estimated variance lies below its mean by about this factor. */
	double median_bias = pow(1 - 2 / (9 * freedom), 3);
	struct weighted_list excesses = { 0 };

	for (size_t i = 0; i < min(rows->len, (size_t)POOLED_ROWS); i++) {
		double variance = moods__remainder(moods, &rows->items[i]).squares / freedom;

		vector__push(&excesses, { variance / median_bias - rows->items[i].sampling, 1 });
	}
	moods->excess = fmax(weighted_list__median(&excesses), 0);
	moods->pooled_freedom = fmin((double)rows->len, POOLED_FREEDOM);
	vector__exit(&excesses);
}

/* A row's own variance, drawn toward the typical one, and never below that of its sampling. */
static double moods__variance(const struct moods *moods, const struct series *series,
			      const struct remainder *rest)
{
	double typical = series->sampling + moods->excess;

	return fmax((moods->pooled_freedom * typical + rest->squares) /
			    (moods->pooled_freedom + moods__freedom(moods)),
		    series->sampling);
}

static void moods__find_spread(struct moods *moods, const struct hot_rows *rows)
{
	double total = 0;

	vector__for_each(rows, row) {
		struct remainder rest = moods__remainder(moods, row);

		for (size_t k = 0; k < moods->nr_moods; k++)
			moods->spread[k] += series__say(row) * (square(rest.loadings[k]) -
								moods__variance(moods, row, &rest));
		total += series__say(row);
	}
	for (size_t k = 0; k < moods->nr_moods; k++)
		moods->spread[k] = fmax(moods->spread[k] / total, 0);
}

struct moods moods__find(const struct design *design, const struct hot_rows *rows, bool with_speed,
			 size_t nr_moods)
{
	struct moods moods = { .design = design };

	if (with_speed) {
		moods__find_speed(&moods, rows);
		moods__find_components(&moods, rows, nr_moods);
	}
	moods__find_excess(&moods, rows);
	moods__find_spread(&moods, rows);
	return moods;
}

void moods__exit(struct moods *moods)
{
	free(moods->speed);
	for (size_t k = 0; k < moods->nr_moods; k++)
		free(moods->scores[k]);
	*moods = (struct moods){ 0 };
}

struct response moods__response(const struct moods *moods, const struct series *series)
{
	struct remainder rest = moods__remainder(moods, series);
	struct response response = {
		.terms = { 1 },
		.variance = moods__variance(moods, series, &rest),
		/* With the speed left in, all rows tell of the same runs: pooling adds none. */
		.freedom = moods__freedom(moods) + (moods->speed ? moods->pooled_freedom : 0),
	};

	/* A noisy row's loading is mostly noise, and is believed only in part. */
	for (size_t k = 0; k < moods->nr_moods; k++) {
		double belief = moods->spread[k] / (moods->spread[k] + response.variance);

		response.terms[k + 1] = belief * rest.loadings[k];
		response.doubt[k + 1] = belief;
	}
	return response;
}
