/* SPDX-License-Identifier: GPL-2.0 */
/* The little mathematics that the statistics need. Distributions come from R's Rmath. */
#pragma once

#include "lib/vector.h"

/* The two-sided p-value of a t statistic. Infinite degrees of freedom make it a normal one. */
double t_test(double t, double df);
/* The size of a t statistic whose two-sided p-value is @level. */
double t_critical(double level, double df);
/* The upper tail of the F distribution, and the variance of the logarithm of such a ratio. */
double f_test(double ratio, double df1, double df2);
double log_f_variance(double df1, double df2);

static inline double square(double x)
{
	return x * x;
}

double dot(const double *a, const double *b, size_t len);

struct weighted {
	double value, weight;
};

struct weighted_list {
	struct weighted *items;
	size_t len, capacity;
};

/* Empties @list. 0 if it was empty. */
double weighted_list__median(struct weighted_list *list);

enum { MAX_TERMS = 3 };

struct matrix {
	double at[MAX_TERMS][MAX_TERMS];
};

/* Inverts the top left @size rows and columns, which must be positive definite. */
void matrix__invert(struct matrix *matrix, size_t size);
