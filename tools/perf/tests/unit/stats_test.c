// SPDX-License-Identifier: GPL-2.0
/* Seeded simulations of a noisy machine, whose true changes are known. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "stats/judge.h"
#include "stats/sequential.h"

enum { NR_ROWS = 40, MAX_ROWS = 200, MAX_RUNS = 40, PERIOD = 250000 };
/* Each simulation draws this many rows in all, so a small program gets more trials. */
enum { ROWS_DRAWN = 12000 };
enum { HOUR = 3600, DAY = 24 * HOUR };

/* Noise is given as the standard deviation of a logarithm. */
struct scenario {
	size_t nr_rows, nr_runs[2];
	double speed_noise, memory_noise;
	size_t first_changed, nr_changed, stride;
	double factor;
	size_t nr_big; /* The first rows, which hold big_share of the cost. The others are equal. */
	double big_share;
	size_t nr_erratic; /* Rows 1, 3, 5 and so on have own_noise. */
	double own_noise;
	bool two_modes; /* The noise is either plus or minus own_noise. */
	enum normalize normalize;
	struct separation separation;
	double slowdown; /* The logarithm of how much slower the machine is for the new side. */
	double drift, row_drift, scaling_error; /* These are drawn once for the new side. */
};

/* As shares of the trials, or of the changed, big or erratic rows in them. */
struct rates {
	double blamed, found, covered, total_claimed, shift_kept;
	double big_blamed, erratic_covered, gate_failed;
	double drift; /* The mean of noise.drift. */
};

struct trial {
	const struct scenario *scenario;
	double weight; /* One over the number of trials. */
	unsigned short seed[3];
	struct cost costs[MAX_ROWS][MAX_RUNS], totals[MAX_RUNS];
};

static const struct scenario busy = {
	NR_ROWS, { 5, 5 }, .speed_noise = 0.15, .memory_noise = 0.15, .factor = 1
};
static const struct scenario quiet = { NR_ROWS, { 5, 5 }, .speed_noise = 0.02, .factor = 1 };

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

static bool is_erratic(const struct scenario *scenario, size_t row)
{
	return row % 2 && row / 2 < scenario->nr_erratic;
}

static double mean_samples(const struct scenario *scenario, size_t row)
{
	if (!scenario->nr_big)
		return 4000 / ((double)row + 4);
	if (row < scenario->nr_big)
		return 20000 * scenario->big_share / (double)scenario->nr_big;
	return 20000 * (1 - scenario->big_share) / (double)(scenario->nr_rows - scenario->nr_big);
}

static double trial__own_noise(struct trial *trial, size_t row)
{
	const struct scenario *scenario = trial->scenario;
	double noise = 0.03 * normal(trial);

	if (!is_erratic(scenario, row))
		return noise;
	if (scenario->two_modes)
		return noise + copysign(scenario->own_noise, normal(trial));
	return noise + scenario->own_noise * normal(trial);
}

/* Every third row is bound by memory, and follows a latent factor. */
static void trial__draw(struct trial *trial)
{
	const struct scenario *scenario = trial->scenario;
	double common = scenario->slowdown +
			hypot(scenario->drift, scenario->scaling_error) * normal(trial);
	double drifts[MAX_ROWS];

	for (size_t row = 0; row < scenario->nr_rows; row++)
		drifts[row] = common + scenario->row_drift * normal(trial);
	memset(trial->totals, 0, sizeof(trial->totals));
	for (size_t run = 0; run < scenario->nr_runs[OLD] + scenario->nr_runs[NEW]; run++) {
		double speed = scenario->speed_noise * normal(trial);
		double memory = scenario->memory_noise * normal(trial);

		for (size_t row = 0; row < scenario->nr_rows; row++) {
			double mean =
				mean_samples(scenario, row) *
				exp(speed + (row % 3 ? 0 : memory) + trial__own_noise(trial, row));

			if (run >= scenario->nr_runs[OLD])
				mean *= exp(drifts[row]);
			if (run >= scenario->nr_runs[OLD] && is_changed(scenario, row))
				mean *= scenario->factor;

			uint64_t count = llround(fmax(mean + sqrt(mean) * normal(trial), 0));

			trial->costs[row][run] = (struct cost){ count, count * PERIOD,
								(double)count * PERIOD * PERIOD };
			cost__add(&trial->totals[run], &trial->costs[row][run]);
		}
	}
}

static struct sparse_costs trial__row_costs(const void *context, size_t row)
{
	const struct trial *trial = context;

	return (struct sparse_costs){ trial->costs[row], .len = trial->scenario->nr_runs[OLD] +
								trial->scenario->nr_runs[NEW] };
}

static double trial__new_mean(const struct trial *trial, size_t row)
{
	const size_t *nr_runs = trial->scenario->nr_runs;
	double sum = 0;

	for (size_t run = 0; run < nr_runs[NEW]; run++)
		sum += (double)trial->costs[row][nr_runs[OLD] + run].period;
	return sum / (double)nr_runs[NEW];
}

/* A gate with a limit of 5% of the total. */
static bool fails_gate(const struct change *change, const struct noise *noise)
{
	return change->verdict != VERDICT_UNCLEAR && change->least_growth > 0.05 * noise->total.old;
}

static void trial__score(struct trial *trial, struct rates *rates)
{
	const struct scenario *scenario = trial->scenario;
	struct noise_input input = {
		.nr_runs = { scenario->nr_runs[OLD], scenario->nr_runs[NEW] },
		.totals = trial->totals,
		.normalize = scenario->normalize,
		.same_unit = true,
		.separation = scenario->separation,
		.scaling_variance = square(scenario->scaling_error),
		.nr_rows = scenario->nr_rows,
		.row_costs = trial__row_costs,
		.context = trial,
	};
	SCOPED(noise) noise = noise__new(&input);
	struct change changes[MAX_ROWS], *list[MAX_ROWS];
	double truth = scenario->factor - 1,
	       share = trial->weight / (double)(scenario->nr_changed ?: 1);
	enum verdict right = truth == -1 ? VERDICT_GONE : truth > 0 ? VERDICT_MORE : VERDICT_LESS;
	size_t blamed = 0;
	bool failed = fails_gate(&noise->total, noise);

	for (size_t row = 0; row < scenario->nr_rows; row++) {
		changes[row] = noise__judge(noise, trial__row_costs(trial, row));
		list[row] = &changes[row];
	}
	changes__decide(list, scenario->nr_rows);
	for (size_t row = 0; row < scenario->nr_rows; row++) {
		const struct change *change = &changes[row];

		assert_true(fabs(change->measured_new - trial__new_mean(trial, row)) < 1e-3);
		assert_true(fabs(change->new / change->old - 1 - change->change) < 1e-9);
		assert_true(change->verdict == VERDICT_UNCLEAR || change->low > 0 ||
			    change->high < 0);
		failed |= fails_gate(change, noise);
		if (!is_changed(scenario, row)) {
			blamed += change->verdict != VERDICT_UNCLEAR;
			if (row < scenario->nr_big && change->verdict != VERDICT_UNCLEAR)
				rates->big_blamed += trial->weight / (double)scenario->nr_big;
			if (is_erratic(scenario, row) && change->low <= 0 && change->high >= 0)
				rates->erratic_covered +=
					trial->weight / (double)scenario->nr_erratic;
			continue;
		}
		rates->found += share * (change->verdict == right);
		rates->covered += share * (change->low <= truth && truth <= change->high);
	}
	/* Benjamini and Hochberg allow for a few false claims among many true ones. */
	rates->blamed += (blamed > scenario->nr_changed / 8) * trial->weight;
	rates->total_claimed += (noise->total.verdict != VERDICT_UNCLEAR) * trial->weight;
	rates->gate_failed += failed * trial->weight;
	rates->drift += noise->drift * trial->weight;
	rates->shift_kept += (noise->treatment == TREATMENT_KEPT) * trial->weight;
}

static struct rates simulate(struct scenario scenario)
{
	size_t nr_trials = ROWS_DRAWN / scenario.nr_rows;
	struct trial trial = { .scenario = &scenario,
			       .weight = 1 / (double)nr_trials,
			       .seed = { 1, 2, 3 } };
	struct rates rates = { 0 };

	for (size_t i = 0; i < nr_trials; i++) {
		trial__draw(&trial);
		trial__score(&trial, &rates);
	}
	print_message(
		"blamed %.3f, found %.3f, covered %.3f, total %.3f, kept %.3f, big blamed %.3f, erratic covered %.3f, gate failed %.3f, drift %.3f\n",
		rates.blamed, rates.found, rates.covered, rates.total_claimed, rates.shift_kept,
		rates.big_blamed, rates.erratic_covered, rates.gate_failed, rates.drift);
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

/* The rows that are not big all change by @factor. */
static struct scenario with_big_rows(struct scenario scenario, size_t count, double share,
				     double factor)
{
	scenario.nr_big = count;
	scenario.big_share = share;
	return changed(scenario, count, scenario.nr_rows - count, 1, factor);
}

static struct scenario with_erratic_rows(struct scenario scenario, size_t count, double noise)
{
	scenario.nr_erratic = count;
	scenario.own_noise = noise;
	return scenario;
}

static struct scenario with_rows(struct scenario scenario, size_t count)
{
	scenario.nr_rows = count;
	return scenario;
}

static struct scenario apart(struct scenario scenario, double gap)
{
	scenario.separation = (struct separation){ .apart = true, .gap = gap };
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
	struct rates rates = simulate(changed(busy, 0, NR_ROWS / 2, 2, 2));

	assert_true(rates.found > 0.95 && rates.covered > 0.9 && rates.blamed < 0.07);
	/* Too small a change to tell from the machine's own is left open, and not turned round. */
	assert_true(simulate(changed(busy, 0, NR_ROWS / 2, 2, 1.3)).blamed < 0.15);
}

static void a_change_in_just_the_rows_that_follow_a_latent_factor_is_not_taken_for_it(void **state)
{
	struct rates rates = simulate(changed(busy, 0, NR_ROWS / 3 + 1, 3, 2));

	assert_true(rates.found > 0.9 && rates.blamed < 0.1);
}

static void a_change_in_every_row_is_kept_and_stated(void **state)
{
	struct rates rates = simulate(changed(busy, 0, NR_ROWS, 1, 2));

	assert_true(rates.shift_kept > 0.95 && rates.total_claimed > 0.95);
	assert_true(rates.found > 0.9 && rates.covered > 0.9);
}

static void normalizing_by_the_total_compares_shares(void **state)
{
	struct scenario all = changed(busy, 0, NR_ROWS, 1, 2);

	all.normalize = NORMALIZE_TOTAL;

	struct rates rates = simulate(all);

	assert_true(rates.found < 0.02 && rates.total_claimed > 0.95);
}

static void single_runs_claim_only_what_is_far_beyond_noise(void **state)
{
	struct scenario single = with_runs(busy, 1, 1);
	struct rates rates = simulate(changed(single, 1, 1, 1, 1.5));

	assert_true(rates.found < 0.02 && rates.blamed < 0.02 && rates.total_claimed < 0.02);
	single.speed_noise = single.memory_noise = 0.05;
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

static void a_big_row_is_not_blamed_when_all_the_others_change(void **state)
{
	const double factors[] = { 0.5, 0.8, 0.9, 1.25, 1.5 };
	const struct scenario machines[] = { busy, quiet, with_rows(busy, 12),
					     with_runs(busy, 3, 3) };

	for (size_t i = 0; i < ARRAY_SIZE(factors); i++) {
		for (size_t j = 0; j < ARRAY_SIZE(machines); j++) {
			struct rates rates =
				simulate(with_big_rows(machines[j], 1, 0.5, factors[i]));

			assert_true(rates.big_blamed < 0.08);
			assert_true(factors[i] > 1 || rates.gate_failed < 0.02);
		}
	}
	assert_true(simulate(with_big_rows(busy, 1, 0.25, 0.8)).big_blamed < 0.06);
	assert_true(simulate(with_big_rows(busy, 4, 0.4, 0.8)).big_blamed < 0.06);
}

static void a_big_row_that_moves_beyond_the_machine_is_found(void **state)
{
	assert_true(simulate(changed(with_big_rows(busy, 1, 0.5, 1), 0, 1, 1, 3)).found > 0.95);
	assert_true(simulate(changed(with_big_rows(quiet, 1, 0.5, 1), 0, 1, 1, 1.2)).found > 0.9);
	/* One that did not move costs the others no power. */
	assert_true(simulate(changed(with_big_rows(busy, 1, 0.5, 1), 4, 1, 1, 1.4)).found > 0.9);
}

static void rows_with_noise_of_their_own_raise_no_alarm(void **state)
{
	struct scenario erratic = with_erratic_rows(quiet, 5, 0.3), two_modes = erratic;

	two_modes.two_modes = true;

	const struct scenario scenarios[] = {
		erratic,
		two_modes,
		with_erratic_rows(quiet, 5, 0.12),
		with_erratic_rows(quiet, 15, 0.3),
		with_erratic_rows(busy, 5, 0.3),
		with_rows(erratic, 12),
		with_rows(erratic, 150),
		with_runs(erratic, 3, 3),
		with_runs(erratic, 10, 10),
	};

	for (size_t i = 0; i < ARRAY_SIZE(scenarios); i++) {
		struct rates rates = simulate(scenarios[i]);

		assert_true(rates.blamed < 0.07 && rates.erratic_covered > 0.88);
	}
	assert_true(simulate(changed(erratic, 4, 1, 1, 1.25)).found > 0.9);
}

static void a_slower_machine_a_day_later_fails_no_gate_and_hides_no_tripling(void **state)
{
	struct scenario later = apart(with_big_rows(quiet, 1, 0.1, 1), DAY);

	later.slowdown = log(1.08);
	later.row_drift = 0.03;

	struct rates rates = simulate(changed(later, 0, 0, 1, 1));

	assert_true(rates.gate_failed < 0.01 && rates.total_claimed < 0.02 && rates.blamed < 0.02);
	rates = simulate(changed(later, 0, 1, 1, 3));
	assert_true(rates.found > 0.99 && rates.gate_failed > 0.99 && rates.covered > 0.93);
	assert_true(simulate(changed(later, 0, NR_ROWS, 1, 1.25)).gate_failed > 0.99);
}

static void another_host_raises_no_alarm(void **state)
{
	struct scenario moved = quiet;

	moved.separation.other_host = true;
	moved.drift = 0.15;
	moved.row_drift = 0.1;

	struct rates rates = simulate(moved);

	assert_true(rates.blamed < 0.07 && rates.total_claimed < 0.08);
	assert_true(simulate(changed(moved, 4, 1, 1, 3)).found > 0.95);
	moved.normalize = NORMALIZE_NONE;
	assert_true(simulate(moved).blamed < 0.07);
}

static void a_busy_machine_may_wander_within_seconds(void **state)
{
	struct scenario wandering = busy;

	wandering.drift = 0.15;
	assert_true(simulate(wandering).total_claimed > 0.1);

	struct rates rates = simulate(apart(wandering, 20));

	assert_true(rates.blamed < 0.06 && rates.total_claimed < 0.07);
}

static void the_allowance_for_drift_grows_with_the_gap(void **state)
{
	const double gaps[] = { 10, HOUR, DAY, 30 * DAY };
	struct scenario moved = apart(quiet, DAY);
	double last = simulate(quiet).drift;

	assert_true(last == 0);
	for (size_t i = 0; i < ARRAY_SIZE(gaps); i++) {
		double drift = simulate(apart(quiet, gaps[i])).drift;

		assert_true(drift > last);
		last = drift;
	}
	moved.separation.other_host = true;
	assert_true(simulate(moved).drift > last);
}

static void seconds_apart_on_a_quiet_machine_cost_little_power(void **state)
{
	const struct scenario one = changed(quiet, 4, 1, 1, 1.2),
			      all = changed(quiet, 0, NR_ROWS, 1, 1.06);

	assert_true(simulate(apart(one, 10)).found > simulate(one).found - 0.1);
	assert_true(simulate(apart(all, 10)).total_claimed > simulate(all).total_claimed - 0.05);
}

static void the_error_of_scaling_does_not_shrink_with_more_runs(void **state)
{
	struct scenario scaled = with_runs(quiet, 20, 20);

	scaled.scaling_error = 0.1;

	struct rates rates = simulate(scaled);

	assert_true(rates.blamed < 0.07 && rates.total_claimed < 0.07 && rates.drift == 0);
	scaled.normalize = NORMALIZE_NONE;
	rates = simulate(changed(scaled, 0, NR_ROWS, 1, 2));
	assert_true(rates.total_claimed > 0.99 && rates.covered > 0.93);
}

static void a_rare_row_is_judged_alike_without_the_runs_that_lack_it(void **state)
{
	enum { NR_RUNS = 80 };
	const uint32_t runs[] = { 45, 70 };
	const struct cost present[] = { { 9000, 9000, 9000 }, { 4000, 4000, 4000 } };
	struct cost all[NR_RUNS] = { [45] = present[0], [70] = present[1] }, totals[NR_RUNS];
	double work[NR_RUNS];

	for (size_t run = 0; run < NR_RUNS; run++) {
		work[run] = (double)(1 + run % 3);
		totals[run] = (struct cost){ 20000, 20000, 20000 };
	}

	SCOPED(noise) noise = noise__new(
		&(struct noise_input){ { NR_RUNS / 2, NR_RUNS / 2 }, work, .totals = totals });
	struct change dense = noise__judge(noise, (struct sparse_costs){ all, .len = NR_RUNS });
	struct change sparse = noise__judge(noise, (struct sparse_costs){ present, runs, 2 });

	assert_true(sparse.new == dense.new);
	assert_true(dense.most_growth > 1.5 * dense.new);
	assert_true(fabs(sparse.most_growth / dense.most_growth - 1) < 1e-12);
}

static void a_total_is_widened_by_the_design_alone(void **state)
{
	const double ones[] = { 1, 1, 1, 1, 1, 1 };
	const struct cost cost = { 1000000000, 1000000000, 1e9 };
	const struct cost costs[] = { cost, cost, cost, cost, cost, cost };
	struct design design = { .nr_runs = { 3, 3 },
				 .divisors = ones,
				 .drift_variance = square(0.03),
				 .row_drift_variance = 1,
				 .scaling_variance = square(0.04) };

	assert_true(fabs(log1p(judge_total(&design, costs).high) - 1.96 * 0.05) < 1e-4);
	design.scaling_variance = 0;
	assert_true(fabs(log1p(judge_total(&design, costs).high) - 1.96 * 0.03) < 1e-4);
	design.nr_runs[OLD] = design.nr_runs[NEW] = 1;
	assert_true(fabs(log1p(judge_total(&design, costs).high) - log(ASSUMED_NOISE) -
			 1.96 * 0.03) < 1e-4);
}

enum { MOST_PAIRS = 40 };

/* Pairs of totals, whose two runs share a machine that varies by 20%. */
struct paired_runs {
	struct cost old[MOST_PAIRS], new[MOST_PAIRS];
};

static struct paired_runs draw_pairs(struct trial *trial, double factor, double own_noise)
{
	struct paired_runs runs;

	for (size_t i = 0; i < MOST_PAIRS; i++) {
		double machine = 1e9 * exp(0.2 * normal(trial));
		uint64_t old = llround(machine * exp(own_noise * normal(trial)));
		uint64_t new = llround(machine * factor * exp(own_noise * normal(trial)));

		runs.old[i] = (struct cost){ 1, old, (double)old };
		runs.new[i] = (struct cost){ 1, new, (double)new };
	}
	return runs;
}

/* The new runs are listed backward, so that only the partners can pair them. */
static struct change judge_pairs(const struct paired_runs *runs, size_t count,
				 unsigned int nr_looks)
{
	struct cost costs[2 * MOST_PAIRS];
	double divisors[2 * MOST_PAIRS];
	uint32_t partners[MOST_PAIRS];

	for (size_t i = 0; i < count; i++) {
		partners[i] = 2 * count - 1 - i;
		costs[i] = runs->old[i];
		costs[partners[i]] = runs->new[i];
		divisors[i] = divisors[partners[i]] = 1;
	}
	return judge_total(
		&(struct design){ { count, count }, divisors, partners, .nr_looks = nr_looks },
		costs);
}

static void pairs_cancel_the_noise_that_their_runs_share(void **state)
{
	struct trial trial = { .seed = { 1, 2, 3 } };
	double width = 0, covered = 0;

	for (int i = 0; i < 1000; i++) {
		struct paired_runs runs = draw_pairs(&trial, 1.05, 0.007);
		struct change change = judge_pairs(&runs, 5, 0);

		width += (change.high - change.low) / 1000;
		covered += (change.low <= 0.05 && 0.05 <= change.high) / 1000.0;
	}
	assert_true(width < 0.03);
	assert_true(covered > 0.93 && covered < 0.97);
}

/* The shares of gates at 2% that stop with a pass, and with a failure. */
static void simulate_gate(double factor, unsigned int nr_looks, double *passed, double *failed)
{
	struct trial trial = { .seed = { 4, 5, 6 } };

	*passed = *failed = 0;
	for (int i = 0; i < 2000; i++) {
		struct paired_runs runs = draw_pairs(&trial, factor, 0.015);
		unsigned int count = FIRST_LOOK;
		struct change change = judge_pairs(&runs, count, nr_looks);

		while (count < MOST_PAIRS && change.low <= 0.02 && change.high > 0.02) {
			count = sequential__next_look(count, MOST_PAIRS);
			change = judge_pairs(&runs, count, nr_looks);
		}
		*passed += (change.high <= 0.02) / 2000.0;
		*failed += (change.low > 0.02) / 2000.0;
	}
}

static void stopping_when_the_gate_has_decided_does_not_raise_its_error_rate(void **state)
{
	unsigned int nr_looks = sequential__nr_looks(MOST_PAIRS);
	double passed, failed;

	assert_int_equal(nr_looks, 7);
	/* Right at the limit, either answer is an error, which a single test makes in 2.5%. */
	simulate_gate(1.02, nr_looks, &passed, &failed);
	assert_true(passed < 0.025 && failed < 0.025);
	simulate_gate(1.02, 0, &passed, &failed);
	assert_true(passed > 0.07 && failed > 0.07);
	simulate_gate(1, nr_looks, &passed, &failed);
	assert_true(passed > 0.98 && !failed);
	simulate_gate(1.05, nr_looks, &passed, &failed);
	assert_true(failed > 0.99 && !passed);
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
		cmocka_unit_test(
			a_change_in_just_the_rows_that_follow_a_latent_factor_is_not_taken_for_it),
		cmocka_unit_test(a_change_in_every_row_is_kept_and_stated),
		cmocka_unit_test(normalizing_by_the_total_compares_shares),
		cmocka_unit_test(single_runs_claim_only_what_is_far_beyond_noise),
		cmocka_unit_test(sampling_error_follows_the_samples_and_not_their_periods),
		cmocka_unit_test(a_big_row_is_not_blamed_when_all_the_others_change),
		cmocka_unit_test(a_big_row_that_moves_beyond_the_machine_is_found),
		cmocka_unit_test(rows_with_noise_of_their_own_raise_no_alarm),
		cmocka_unit_test(a_slower_machine_a_day_later_fails_no_gate_and_hides_no_tripling),
		cmocka_unit_test(another_host_raises_no_alarm),
		cmocka_unit_test(a_busy_machine_may_wander_within_seconds),
		cmocka_unit_test(the_allowance_for_drift_grows_with_the_gap),
		cmocka_unit_test(seconds_apart_on_a_quiet_machine_cost_little_power),
		cmocka_unit_test(the_error_of_scaling_does_not_shrink_with_more_runs),
		cmocka_unit_test(a_rare_row_is_judged_alike_without_the_runs_that_lack_it),
		cmocka_unit_test(a_total_is_widened_by_the_design_alone),
		cmocka_unit_test(pairs_cancel_the_noise_that_their_runs_share),
		cmocka_unit_test(stopping_when_the_gate_has_decided_does_not_raise_its_error_rate),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
