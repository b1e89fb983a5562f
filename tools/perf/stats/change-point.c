// SPDX-License-Identifier: GPL-2.0
#include "stats/change-point.h"

#include <math.h>

#include "lib/alloc.h"
#include "stats/numeric.h"

/* An interval from about five pairs of runs reaches this many standard errors to each side. */
#define STANDARD_ERRORS 2.5
/* Innocent commits move the cost a little too. This share of the step is allowed for that. */
#define WOBBLE 0.1
/* Any comparison may be this far off by accident, so none changes the odds more than its inverse.
 */
#define ACCIDENT 0.01
#define TAIL 0.025

struct change_point change_point__init(size_t len, struct measured_difference step)
{
	struct change_point point = { len, step, xcalloc(len, sizeof(double)),
				      xcalloc(len, sizeof(bool)) };

	for (size_t i = 1; i < len; i++)
		point.probabilities[i] = 1 / (double)(len - 1);
	return point;
}

void change_point__exit(struct change_point *point)
{
	free(point->probabilities);
	free(point->skipped);
}

/* Student's t with 4 degrees of freedom, but for a constant factor. */
static double density(double error, double variance)
{
	return pow(1 + square(error) / variance / 4, -2.5) / sqrt(variance);
}

void change_point__observe(struct change_point *point, size_t old, size_t new,
			   struct measured_difference difference)
{
	double variance = square(difference.half_width / STANDARD_ERRORS) +
			  square(WOBBLE * point->step.value);
	double outside = density(difference.value, variance);
	double between = density(difference.value - point->step.value,
				 variance + square(point->step.half_width / STANDARD_ERRORS));
	double odds = fmin(fmax(between / outside, ACCIDENT), 1 / ACCIDENT), sum = 0;

	for (size_t i = old + 1; i <= new; i++)
		point->probabilities[i] *= odds;
	for (size_t i = 1; i < point->len; i++)
		sum += point->probabilities[i];
	for (size_t i = 1; i < point->len; i++)
		point->probabilities[i] /= sum;
}

size_t change_point__median(const struct change_point *point)
{
	double sum = 0, nearest = INFINITY;
	size_t median = 0;

	for (size_t i = 1; i + 1 < point->len; i++) {
		sum += point->probabilities[i];
		if (!point->skipped[i] && fabs(sum - 0.5) < nearest) {
			nearest = fabs(sum - 0.5);
			median = i;
		}
	}
	return median;
}

struct step_range change_point__likeliest(const struct change_point *point)
{
	struct step_range best = { 0 }, range = { 0 };

	for (range.last = 1; range.last < point->len; range.last++) {
		range.probability += point->probabilities[range.last];
		if (point->skipped[range.last] && range.last + 1 < point->len)
			continue;
		if (range.probability > best.probability)
			best = range;
		range = (struct step_range){ range.last, range.last, 0 };
	}
	return best;
}

struct step_range change_point__credible(const struct change_point *point)
{
	struct step_range range = { 0, point->len - 1, 0 };
	double early = 0, late = 0;

	while (early + point->probabilities[range.before + 1] <= TAIL)
		early += point->probabilities[++range.before];
	while (late + point->probabilities[range.last] <= TAIL)
		late += point->probabilities[range.last--];
	range.probability = 1 - early - late;
	return range;
}
