// SPDX-License-Identifier: GPL-2.0
#include "stats/numeric.h"

#define MATHLIB_STANDALONE
#include <Rmath.h>

double t_test(double t, double df)
{
	return 2 * pt(-fabs(t), df, true, false);
}

double t_critical(double level, double df)
{
	return qt(level / 2, df, false, false);
}

double f_test(double ratio, double df1, double df2)
{
	return pf(ratio, df1, df2, false, false);
}

double log_f_variance(double df1, double df2)
{
	return trigamma(df1 / 2) + trigamma(df2 / 2);
}

double dot(const double *a, const double *b, size_t len)
{
	double sum = 0;

	for (size_t i = 0; i < len; i++)
		sum += a[i] * b[i];
	return sum;
}

static int weighted__cmp(const void *left, const void *right, void *unused)
{
	const struct weighted *a = left, *b = right;

	return compare(a->value, b->value) ?: compare(a->weight, b->weight);
}

double weighted_list__median(struct weighted_list *list)
{
	double half = 0, median = 0;

	vector__sort(list, weighted__cmp, NULL);
	vector__for_each(list, item)
		half += item->weight / 2;
	for (size_t i = 0; i < list->len && half > 0; i++) {
		median = list->items[i].value;
		half -= list->items[i].weight;
	}
	list->len = 0;
	return median;
}

/* Gauss-Jordan elimination in place. A positive definite matrix needs no choice of pivots. */
void matrix__invert(struct matrix *matrix, size_t size)
{
	for (size_t k = 0; k < size; k++) {
		double pivot = matrix->at[k][k];

		matrix->at[k][k] = 1;
		for (size_t j = 0; j < size; j++)
			matrix->at[k][j] /= pivot;
		for (size_t i = 0; i < size; i++) {
			double factor = matrix->at[i][k];

			if (i == k)
				continue;
			matrix->at[i][k] = 0;
			for (size_t j = 0; j < size; j++)
				matrix->at[i][j] -= factor * matrix->at[k][j];
		}
	}
}
