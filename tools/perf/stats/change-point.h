/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a step lies in a sequence whose members can only be compared with noise. This is
 * probabilistic bisection: each member has a probability of being the first after the step, and
 * each comparison updates them all by Bayes's rule.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A difference, and the half-width of its 95% interval. */
struct measured_difference {
	double value, half_width;
};

struct change_point {
	size_t len; /* The first member is before the step, and the last is after it. */
	struct measured_difference step;
	double *probabilities;
	bool *skipped; /* The caller marks the members that cannot be measured. */
};

/* The members after @before, up to @last. The step can be placed no closer than this. */
struct step_range {
	size_t before, last;
	double probability;
};

struct change_point change_point__init(size_t len, struct measured_difference step);
void change_point__exit(struct change_point *point);

/* Takes in that @new differs from the earlier member @old by @difference. */
void change_point__observe(struct change_point *point, size_t old, size_t new,
			   struct measured_difference difference);
/* The member whose comparison with the first would tell most. 0 if none can be measured. */
size_t change_point__median(const struct change_point *point);
/* The likeliest range between two members that can be measured. */
struct step_range change_point__likeliest(const struct change_point *point);
/* A range that holds the step with a probability of at least 95%. */
struct step_range change_point__credible(const struct change_point *point);
