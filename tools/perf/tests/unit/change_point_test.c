// SPDX-License-Identifier: GPL-2.0
/* Seeded simulations of a bisection whose comparisons are noisy, and sometimes plain wrong. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "stats/change-point.h"

enum { NR_COMMITS = 128, NR_TRIALS = 500 };

static double normal(unsigned short seed[3])
{
	double radius = sqrt(-2 * log(1 - erand48(seed)));

	return radius * cos(2 * M_PI * erand48(seed));
}

static void noise_and_a_false_first_comparison_do_not_mislead_it(void **state)
{
	unsigned short seed[3] = { 1, 2, 3 };
	size_t nr_found = 0, nr_comparisons = 0;

	for (int trial = 0; trial < NR_TRIALS; trial++) {
		struct change_point point =
			change_point__init(NR_COMMITS, (struct measured_difference){ 1, 0.3 });
		size_t guilty = 1 + (size_t)(erand48(seed) * (NR_COMMITS - 1));

		for (int i = 0; i < 60; i++, nr_comparisons++) {
			struct step_range range = change_point__likeliest(&point);
			bool confirms = range.probability >= 0.8;
			size_t old = confirms ? range.before : 0;
			size_t new = confirms ? range.last : change_point__median(&point);
			bool differs = (old < guilty && guilty <= new) != !i;
			double difference = differs + 0.2 * normal(seed);

			if (confirms && difference > 0.7)
				break;
			change_point__observe(&point, old, new,
					      (struct measured_difference){ difference, 0.5 });
		}
		nr_found += change_point__likeliest(&point).last == guilty;
		change_point__exit(&point);
	}
	assert_in_range(nr_found, NR_TRIALS * 99 / 100, NR_TRIALS);
	assert_in_range(nr_comparisons / NR_TRIALS, 7, 25);
}

static void skipped_members_widen_the_answer(void **state)
{
	struct change_point point = change_point__init(8, (struct measured_difference){ 1, 0.1 });

	point.skipped[3] = point.skipped[4] = true;
	for (int i = 0; i < 6; i++) {
		size_t probed = change_point__median(&point);

		assert_false(point.skipped[probed]);
		change_point__observe(&point, 0, probed,
				      (struct measured_difference){ probed >= 4, 0.1 });
	}
	assert_int_equal(change_point__likeliest(&point).before, 2);
	assert_int_equal(change_point__likeliest(&point).last, 5);
	assert_int_equal(change_point__credible(&point).before, 2);
	assert_int_equal(change_point__credible(&point).last, 5);
	change_point__exit(&point);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(noise_and_a_false_first_comparison_do_not_mislead_it),
		cmocka_unit_test(skipped_members_widen_the_answer),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
