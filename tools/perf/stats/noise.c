// SPDX-License-Identifier: GPL-2.0
#include "stats/noise.h"

#include <math.h>

enum {
	HOT_SAMPLES = 10, /* In a run, on each side. */
	MAX_HOT_ROWS = 1000, /* More would add time and no knowledge. */
	ROWS_PER_TERM = 8, /* With fewer, the rows that changed could pass for the machine. */
};

/* A difference that chance would give less often than this is not put down to the machine. */
#define IMPLAUSIBLE 0.01
/* Short of this, rows that disagree with the rest may still be the unchanged ones. */
#define INCONCEIVABLE 0.001
/* Rows with this much of the say make a camp. */
#define QUORUM 0.25

static void noise__set_design(struct noise *noise, const struct noise_input *input)
{
	size_t nr_runs = input->nr_runs[OLD] + input->nr_runs[NEW];
	double *divisors = xcalloc(nr_runs, sizeof(*divisors));

	for (size_t run = 0; run < nr_runs; run++)
		divisors[run] = input->work ? input->work[run] : 1;
	noise->design = (struct design){ .nr_runs = { input->nr_runs[OLD], input->nr_runs[NEW] },
					 .divisors = divisors,
					 .scaling_variance = input->scaling_variance };
	noise->total = judge_total(&noise->design, input->totals);
	if (input->normalize != NORMALIZE_TOTAL || !noise->total.old)
		return;
	for (size_t run = 0; run < nr_runs; run++)
		divisors[run] = (double)(input->totals[run].period ?: 1) / noise->total.old;
	noise->treatment = TREATMENT_SHARES;
}

static int series__cmp_heat(const void *left, const void *right, void *unused)
{
	const struct series *a = left, *b = right;

	return compare(a->sampling, b->sampling) ?: compare(a->shift, b->shift);
}

static void hot_rows__collect(struct hot_rows *rows, const struct design *design,
			      const struct noise_input *input, struct arena *arena)
{
	size_t nr_runs = design__nr_runs(design);
	AUTO_FREE struct cost *costs = xcalloc(nr_runs, sizeof(*costs));
	AUTO_FREE double *residuals = xcalloc(nr_runs, sizeof(*residuals));

	for (size_t i = 0; i < input->nr_rows; i++) {
		input->row_costs(input->context, i, costs);

		struct series row = series__of(design, costs, residuals);

		if (series__count_per_run(&row, design, OLD) < HOT_SAMPLES ||
		    series__count_per_run(&row, design, NEW) < HOT_SAMPLES)
			continue;
		row.residuals = arena__copy(arena, residuals, nr_runs * sizeof(*residuals));
		vector__push(rows, row);
	}
	vector__sort(rows, series__cmp_heat, NULL);
	rows->len = min(rows->len, (size_t)MAX_HOT_ROWS);
}

static double hot_rows__median_shift(const struct hot_rows *rows)
{
	struct weighted_list shifts = { 0 };

	vector__for_each(rows, row)
		vector__push(&shifts, { row->shift, series__weight(row) });

	double median = weighted_list__median(&shifts);

	vector__exit(&shifts);
	return median;
}

/* Whether the machine alone may have moved all rows by @shift. */
static bool noise__may_be_speed(const struct noise *noise, double shift)
{
	bool total_is_clear = noise->total.verdict != VERDICT_UNCLEAR;

	/* Rows must not all be called unchanged under a total that is called changed. */
	return latent_factors__chance(&noise->factors, 0, shift) >
	       (total_is_clear ? SIGNIFICANCE : IMPLAUSIBLE);
}

/* Whether the rows that @correction fits can be taken for the unchanged ones. */
static bool noise__accepts(const struct noise *noise, const struct correction *correction,
			   const struct hot_rows *rows)
{
	const struct latent_factors *factors = &noise->factors;
	double total = 0, fitting = 0, rivals[2] = { 0 };

	if (!noise__may_be_speed(noise, correction->amounts[0]))
		return false;
	for (size_t k = 1; k < correction->nr_terms; k++)
		if (latent_factors__chance(factors, k, correction->amounts[k]) < IMPLAUSIBLE)
			return false;

	vector__for_each(rows, row) {
		total += series__weight(row);
		if (correction__fits(correction, factors, row))
			fitting += series__weight(row);
		else if (latent_factors__chance(factors, 0, row->shift) > INCONCEIVABLE)
			rivals[row->shift > correction->amounts[0]] += series__weight(row);
	}
	return fitting >= QUORUM * total && fmax(rivals[0], rivals[1]) < QUORUM * total;
}

/* Takes out the speed and @nr_factors latent factors, if that is sound. */
static bool noise__try_correction(struct noise *noise, const struct hot_rows *rows,
				  size_t nr_factors)
{
	/* Where most rows changed, the others are found from no shift at all. */
	const double starts[] = { noise->common_shift, 0 };

	latent_factors__exit(&noise->factors);
	noise->factors = latent_factors__find(&noise->design, rows, true, nr_factors);
	for (size_t i = 0; i < ARRAY_SIZE(starts); i++) {
		struct correction correction = correction__fit(&noise->factors, rows, starts[i]);

		if (noise__accepts(noise, &correction, rows)) {
			noise->correction = correction;
			return true;
		}
	}
	return false;
}

static enum treatment noise__correct(struct noise *noise, const struct hot_rows *rows)
{
	/* Each latent factor takes a degree of freedom, and must leave another. */
	size_t nr_factors = (size_t)(design__df(&noise->design) / 2) - 1;

	nr_factors = min(nr_factors, rows->len / ROWS_PER_TERM);
	nr_factors = min(nr_factors, (size_t)MAX_FACTORS);
	if (noise__try_correction(noise, rows, nr_factors) ||
	    (nr_factors && noise__try_correction(noise, rows, 0)))
		return TREATMENT_CORRECTED;
	return noise__may_be_speed(noise, noise->common_shift) ? TREATMENT_DISPUTED :
								 TREATMENT_KEPT;
}

struct noise *noise__new(const struct noise_input *input)
{
	struct noise *noise = xcalloc(1, sizeof(*noise));
	CLEANUP(arena__exit) struct arena arena = { 0 };
	struct hot_rows rows = { 0 };

	noise__set_design(noise, input);
	hot_rows__collect(&rows, &noise->design, input, &arena);

	bool normalizes = input->normalize == NORMALIZE_AUTO && rows.len >= ROWS_PER_TERM;

	if (normalizes)
		noise->common_shift = hot_rows__median_shift(&rows);
	if (design__measures_noise(&noise->design)) {
		if (normalizes)
			noise->treatment = noise__correct(noise, &rows);
		if (noise->treatment != TREATMENT_CORRECTED) {
			latent_factors__exit(&noise->factors);
			noise->factors = latent_factors__find(&noise->design, &rows, false, 0);
		}
	}
	vector__exit(&rows);
	return noise;
}

void noise__delete(struct noise *noise)
{
	if (!noise)
		return;
	latent_factors__exit(&noise->factors);
	free((void *)noise->design.divisors);
	free(noise);
}
