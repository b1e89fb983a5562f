// SPDX-License-Identifier: GPL-2.0
#include "stats/prior.h"

#include <math.h>

#include "stats/numeric.h"

/* PRIOR_ROWS rows are too few to bear out more degrees of freedom than this. */
#define MAX_PRIOR_DF 10.0

static double median_excess(const struct row_variance *rows, size_t nr_rows)
{
	/* The median of an estimated variance lies below its mean by about this factor. */
	double median_bias = pow(1 - 2 / (9 * rows->df), 3);
	struct weighted_list excesses = { 0 };

	for (size_t i = 0; i < nr_rows; i++)
		vector__push(&excesses, { rows[i].value / median_bias - rows[i].sampling, 1 });

	double median = weighted_list__median(&excesses);

	vector__exit(&excesses);
	return fmax(median, 0);
}

static double prior__typical(const struct prior *prior, const struct row_variance *row)
{
	return row->sampling + prior->excess;
}

/* The variance of the ratios' logarithms, with the lowest 5% and the highest 10% winsorized. */
static double prior__log_variance(const struct prior *prior)
{
	/* Winsorizing leaves about this much of the variance of log F. */
	const double consistency = 0.72;
	size_t count = prior->nr_rows, first = count / 20, last = count - 1 - count / 10;
	double sum = 0, squares = 0;

	for (size_t i = 0; i < count; i++) {
		double value = log(fmax(prior->ratios[min(max(i, first), last)], 1e-3));

		sum += value;
		squares += square(value);
	}
	return (squares - square(sum) / (double)count) / (double)(count - 1) / consistency;
}

static int cmp_doubles(const void *left, const void *right)
{
	return compare(*(const double *)left, *(const double *)right);
}

struct prior prior__fit(const struct row_variance *rows, size_t nr_rows)
{
	struct prior prior = { .nr_rows = nr_rows };

	if (nr_rows < 2)
		return prior;
	prior.excess = median_excess(rows, nr_rows);
	for (size_t i = 0; i < nr_rows; i++)
		prior.ratios[i] = rows[i].value / prior__typical(&prior, &rows[i]);
	qsort(prior.ratios, nr_rows, sizeof(*prior.ratios), cmp_doubles);

	/* The ratios follow F(df, prior.df). The more they scatter, the lower prior.df must be. */
	double observed = prior__log_variance(&prior);

	prior.df = fmin((double)nr_rows - 1, MAX_PRIOR_DF);
	while (prior.df > 0.5 && log_f_variance(rows->df, prior.df) < observed)
		prior.df *= 0.9;
	return prior;
}

/* The probability that a row is no outlier: the expected share of such ratios over the observed. */
static double prior__chance_of_typical(const struct prior *prior, double ratio, double df)
{
	double as_large = 0.5;

	for (size_t i = 0; i < prior->nr_rows; i++)
		as_large += prior->ratios[i] > ratio;
	return fmin(f_test(ratio, df, prior->df) * (double)prior->nr_rows / as_large, 1);
}

struct row_variance prior__moderate(const struct prior *prior, struct row_variance row)
{
	double typical = prior__typical(prior, &row), prior_df = prior->df;

	if (prior_df && row.value > typical)
		prior_df *= prior__chance_of_typical(prior, row.value / typical, row.df);
	row.value = (prior_df * typical + row.df * row.value) / (prior_df + row.df);
	row.value = fmax(row.value, row.sampling);
	row.df += prior_df;
	return row;
}
