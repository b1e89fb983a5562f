// SPDX-License-Identifier: GPL-2.0
/* Seeded simulations of a noisy machine, whose true changes are known. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "stats/judge.h"

enum { MAX_ROWS = 40, MAX_RUNS = 20, TRIALS = 300, PERIOD = 250000 };

struct scenario {
	size_t nr_rows, nr_runs[2];
	double speed_noise, mood_noise; /* Standard deviations of logarithms. */
	size_t first_changed, nr_changed, stride;
	double factor;
	enum normalize normalize;
};

/* As shares of the trials, or of the changed rows in them. */
struct rates {
	double blamed, found, covered, total_claimed, shift_kept;
};

struct trial {
	const struct scenario *scenario;
	unsigned short seed[3];
	struct cost costs[MAX_ROWS][MAX_RUNS], totals[MAX_RUNS];
};

static const struct scenario busy = {
	MAX_ROWS, { 5, 5 }, .speed_noise = 0.15, .mood_noise = 0.15, .factor = 1
};

static double normal(struct trial *trial)
{
	double radius = sqrt(-2 * log(1 - erand48(trial->seed)));

	return radius * cos(2 * M_PI * erand48(trial->seed));
}

static bool is_changed(const struct scenario *scenario, size_t row)
{
	size_t stride = scenario->stride ?: 1, place = row - scenario->first_changed;

	return row >= scenario->first_changed && place % stride == 0 &&
	       place / stride < scenario->nr_changed;
}

/* Every third row is bound by memory, and feels the mood. */
static void trial__draw(struct trial *trial)
{
	const struct scenario *scenario = trial->scenario;

	memset(trial->totals, 0, sizeof(trial->totals));
	for (size_t run = 0; run < scenario->nr_runs[OLD] + scenario->nr_runs[NEW]; run++) {
		double speed = scenario->speed_noise * normal(trial);
		double mood = scenario->mood_noise * normal(trial);

		for (size_t row = 0; row < scenario->nr_rows; row++) {
			double mean = 4000 / ((double)row + 4) *
				      exp(speed + (row % 3 ? 0 : mood) + 0.03 * normal(trial));

			if (run >= scenario->nr_runs[OLD] && is_changed(scenario, row))
				mean *= scenario->factor;

			uint64_t count = llround(mean + sqrt(mean) * normal(trial));

			trial->costs[row][run] = (struct cost){ count, count * PERIOD,
								(double)count * PERIOD * PERIOD };
			cost__add(&trial->totals[run], &trial->costs[row][run]);
		}
	}
}

static void trial__row_costs(const void *context, size_t row, struct cost *costs)
{
	const struct trial *trial = context;

	memcpy(costs, trial->costs[row],
	       (trial->scenario->nr_runs[OLD] + trial->scenario->nr_runs[NEW]) * sizeof(*costs));
}

static void trial__score(struct trial *trial, struct rates *rates)
{
	const struct scenario *scenario = trial->scenario;
	struct noise_input input = {
		.nr_runs = { scenario->nr_runs[OLD], scenario->nr_runs[NEW] },
		.totals = trial->totals,
		.normalize = scenario->normalize,
		.nr_rows = scenario->nr_rows,
		.row_costs = trial__row_costs,
		.context = trial,
	};
	SCOPED(noise) noise = noise__new(&input);
	struct change changes[MAX_ROWS], *list[MAX_ROWS];
	double truth = scenario->factor - 1,
	       share = 1.0 / TRIALS / (double)(scenario->nr_changed ?: 1);
	enum verdict right = truth == -1 ? VERDICT_GONE : truth > 0 ? VERDICT_MORE : VERDICT_LESS;
	size_t blamed = 0;

	for (size_t row = 0; row < scenario->nr_rows; row++) {
		changes[row] = noise__judge(noise, trial->costs[row]);
		list[row] = &changes[row];
	}
	changes__decide(list, scenario->nr_rows);
	for (size_t row = 0; row < scenario->nr_rows; row++) {
		const struct change *change = &changes[row];

		assert_true(fabs(change->new / change->old - 1 - change->change) < 1e-9);
		assert_true(change->verdict == VERDICT_UNCLEAR || change->low > 0 ||
			    change->high < 0);
		if (!is_changed(scenario, row)) {
			blamed += change->verdict != VERDICT_UNCLEAR;
			continue;
		}
		rates->found += share * (change->verdict == right);
		rates->covered += share * (change->low <= truth && truth <= change->high);
	}
	/* Benjamini and Hochberg allow for a few false claims among many true ones. */
	rates->blamed += (blamed > scenario->nr_changed / 8) / (double)TRIALS;
	rates->total_claimed += (noise->total.verdict != VERDICT_UNCLEAR) / (double)TRIALS;
	rates->shift_kept += (noise->treatment == TREATMENT_KEPT) / (double)TRIALS;
}

static struct rates simulate(struct scenario scenario)
{
	struct trial trial = { .scenario = &scenario, .seed = { 1, 2, 3 } };
	struct rates rates = { 0 };

	for (int i = 0; i < TRIALS; i++) {
		trial__draw(&trial);
		trial__score(&trial, &rates);
	}
	print_message("blamed %.3f, found %.3f, covered %.3f, total %.3f, shift kept %.3f\n",
		      rates.blamed, rates.found, rates.covered, rates.total_claimed,
		      rates.shift_kept);
	return rates;
}

static struct scenario changed(struct scenario scenario, size_t first, size_t count, size_t stride,
			       double factor)
{
	scenario.first_changed = first;
	scenario.nr_changed = count;
	scenario.stride = stride;
	scenario.factor = factor;
	return scenario;
}

static struct scenario with_runs(struct scenario scenario, size_t old, size_t new)
{
	scenario.nr_runs[OLD] = old;
	scenario.nr_runs[NEW] = new;
	return scenario;
}

static void an_unchanged_program_seldom_raises_an_alarm(void **state)
{
	const size_t runs[][2] = { { 5, 5 }, { 2, 2 }, { 3, 3 }, { 10, 10 }, { 3, 8 }, { 6, 1 } };

	for (size_t i = 0; i < ARRAY_SIZE(runs); i++) {
		struct rates rates = simulate(with_runs(busy, runs[i][OLD], runs[i][NEW]));

		assert_true(rates.blamed < 0.07);
		assert_true(rates.total_claimed < 0.08);
	}
}

static void a_change_smaller_than_the_noise_is_found_and_its_interval_covers_it(void **state)
{
	for (size_t row = 3; row <= 4; row++) {
		struct rates rates = simulate(changed(busy, row, 1, 1, 1.25));

		assert_true(rates.found > 0.85);
		assert_true(rates.covered > 0.9);
		assert_true(rates.blamed < 0.1);
	}
}

static void the_sides_may_have_unequal_numbers_of_runs(void **state)
{
	struct rates rates = simulate(with_runs(changed(busy, 4, 1, 1, 0.7), 8, 3));

	assert_true(rates.found > 0.9 && rates.covered > 0.9 && rates.blamed < 0.1);
	rates = simulate(with_runs(changed(busy, 4, 1, 1, 2), 6, 1));
	assert_true(rates.found > 0.9 && rates.covered > 0.9 && rates.blamed < 0.1);
}

static void when_one_of_two_rows_triples_the_other_has_not_become_faster(void **state)
{
	struct scenario pair = changed(busy, 1, 1, 1, 3);

	pair.nr_rows = 2;

	struct rates rates = simulate(pair);

	assert_true(rates.found > 0.98 && rates.covered > 0.9 && rates.blamed < 0.07);
}

static void a_change_in_half_of_the_rows_is_not_corrected_away(void **state)
{
	struct rates rates = simulate(changed(busy, 0, MAX_ROWS / 2, 2, 2));

	assert_true(rates.found > 0.95 && rates.covered > 0.9 && rates.blamed < 0.07);
	/* Too small a change to tell from the machine's own is left open, and not turned round. */
	assert_true(simulate(changed(busy, 0, MAX_ROWS / 2, 2, 1.3)).blamed < 0.15);
}

static void a_change_in_just_the_rows_that_feel_the_mood_is_not_taken_for_it(void **state)
{
	struct rates rates = simulate(changed(busy, 0, MAX_ROWS / 3 + 1, 3, 2));

	assert_true(rates.found > 0.9 && rates.blamed < 0.1);
}

static void a_change_in_every_row_is_kept_and_stated(void **state)
{
	struct rates rates = simulate(changed(busy, 0, MAX_ROWS, 1, 2));

	assert_true(rates.shift_kept > 0.95 && rates.total_claimed > 0.95);
	assert_true(rates.found > 0.9 && rates.covered > 0.9);
}

static void normalizing_by_the_total_compares_shares(void **state)
{
	struct scenario all = changed(busy, 0, MAX_ROWS, 1, 2);

	all.normalize = NORMALIZE_TOTAL;

	struct rates rates = simulate(all);

	assert_true(rates.found < 0.02 && rates.total_claimed > 0.95);
}

static void single_runs_claim_only_what_is_far_beyond_noise(void **state)
{
	struct scenario single = with_runs(busy, 1, 1);
	struct rates rates = simulate(changed(single, 1, 1, 1, 1.5));

	assert_true(rates.found < 0.02 && rates.blamed < 0.02 && rates.total_claimed < 0.02);
	single.speed_noise = single.mood_noise = 0.05;
	assert_true(simulate(changed(single, 1, 1, 1, 4)).found > 0.95);
	assert_true(simulate(changed(single, 1, 1, 1, 0)).found > 0.99);
}

static void sampling_error_follows_the_samples_and_not_their_periods(void **state)
{
	const double ones[] = { 1, 1, 1, 1, 1, 1 };
	const struct design design = { .nr_runs = { 3, 3 }, .divisors = ones };
	struct cost few[6], many[6];

	for (int run = 0; run < 6; run++) {
		uint64_t period = run < 3 ? 1000000 : 1200000;

		few[run] = (struct cost){ 10, period, square((double)period) / 10 };
		many[run] = (struct cost){ 10000, period, square((double)period) / 10000 };
	}
	assert_int_equal(judge_total(&design, few).verdict, VERDICT_UNCLEAR);
	assert_int_equal(judge_total(&design, many).verdict, VERDICT_MORE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_unchanged_program_seldom_raises_an_alarm),
		cmocka_unit_test(
			a_change_smaller_than_the_noise_is_found_and_its_interval_covers_it),
		cmocka_unit_test(the_sides_may_have_unequal_numbers_of_runs),
		cmocka_unit_test(when_one_of_two_rows_triples_the_other_has_not_become_faster),
		cmocka_unit_test(a_change_in_half_of_the_rows_is_not_corrected_away),
		cmocka_unit_test(a_change_in_just_the_rows_that_feel_the_mood_is_not_taken_for_it),
		cmocka_unit_test(a_change_in_every_row_is_kept_and_stated),
		cmocka_unit_test(normalizing_by_the_total_compares_shares),
		cmocka_unit_test(single_runs_claim_only_what_is_far_beyond_noise),
		cmocka_unit_test(sampling_error_follows_the_samples_and_not_their_periods),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
