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
/* A group of rows counts if it has this share of the weight, or this share of the cost. */
#define WEIGHT_QUORUM 0.25
#define COST_QUORUM 0.2
/* A row this many standard errors from a correction does not bear it out, or contradicts it. */
#define MISFIT 2.0
#define CONTRADICTION 3.0

enum finding {
	FINDING_SOUND,
	FINDING_UNSOUND, /* Another start, or a simpler model, may do better. */
	FINDING_CONTRADICTED, /* By costly rows. A coarser fit would only hide that. */
};

/* The half-width that drift adds to the total's interval. 0 if a side has no cost. */
static double noise__drift(const struct noise *noise, const struct cost *totals)
{
	struct design steady = noise->design;

	steady.drift_ratio = steady.drift_variance = 0;
	if (!noise->total.old || !noise->total.new)
		return 0;
	return log1p(noise->total.high) - log1p(judge_total(&steady, totals).high);
}

static void noise__set_design(struct noise *noise, const struct noise_input *input)
{
	size_t nr_runs = input->nr_runs[OLD] + input->nr_runs[NEW];
	double *divisors = xcalloc(nr_runs, sizeof(*divisors));

	for (size_t run = 0; run < nr_runs; run++)
		divisors[run] = input->work ? input->work[run] : 1;
	noise->design = (struct design){ .nr_runs = { input->nr_runs[OLD], input->nr_runs[NEW] },
					 .divisors = divisors,
					 .partners = input->partners,
					 .pairs_rows = input->pairs_rows,
					 .exact = input->exact,
					 .mixed_period = input->mixed_period,
					 .nr_looks = input->nr_looks,
					 .scaling_variance = input->scaling_variance };
	if (!input->exact)
		design__allow_for_drift(&noise->design, &input->separation);
	noise->total = judge_total(&noise->design, input->totals);
	noise->drift = noise__drift(noise, input->totals);
	if (input->normalize != NORMALIZE_TOTAL || !noise->total.old)
		return;
	if (input->same_unit) {
		noise->work = xcalloc(nr_runs, sizeof(*divisors));
		memcpy(noise->work, divisors, nr_runs * sizeof(*divisors));
	}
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

	for (size_t i = 0; i < input->nr_rows; i++) {
		struct sparse_costs costs = input->row_costs(input->context, i);
		struct series row = series__of(design, &costs);

		if (series__count_per_run(&row, design, OLD) < HOT_SAMPLES ||
		    series__count_per_run(&row, design, NEW) < HOT_SAMPLES)
			continue;
		series__add_residuals(&row, design, &costs,
				      arena__alloc(arena, nr_runs * sizeof(double)));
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
	return latent_factors__p_value(&noise->factors, 0, shift) >
	       (total_is_clear ? SIGNIFICANCE : IMPLAUSIBLE);
}

/* Whether a row's shift, as it was measured, could be the machine's doing or its own noise. */
static bool noise__may_be_unchanged(const struct noise *noise, const struct series *row)
{
	const struct design *design = &noise->design;
	double own =
		dot(row->residuals, row->residuals, design__nr_runs(design)) / design__df(design);
	struct uncertainty uncertainty = {
		.measured = own * design__leverage(design) +
			    design__drift_of(design, own, row->sampling),
		.df = design__df(design),
		.assumed = design__common_variance(design) + design->row_drift_variance,
	};

	return estimate__by_t(row->shift, uncertainty).p > INCONCEIVABLE ||
	       latent_factors__p_value(&noise->factors, 0, row->shift) > INCONCEIVABLE;
}

static bool noise__may_be_machine(const struct noise *noise, const struct correction *correction)
{
	for (size_t k = 1; k < correction->nr_terms; k++)
		if (latent_factors__p_value(&noise->factors, k, correction->amounts[k]) <
		    IMPLAUSIBLE)
			return false;
	return noise__may_be_speed(noise, correction->amounts[0]);
}

/*
 * Whether the rows that @correction fits can be taken for the unchanged ones. They cannot if rivals
 * above or below it could as well be: either many rows, or a few that hold much of the cost.
 */
static enum finding noise__review(const struct noise *noise, const struct correction *correction,
				  const struct hot_rows *rows)
{
	struct {
		double weight, cost;
	} all = { 0 }, rivals[2] = { 0 };
	double fitting = 0;

	if (!noise__may_be_machine(noise, correction))
		return FINDING_UNSOUND;
	vector__for_each(rows, row) {
		double residual = correction__residual(correction, &noise->factors, row);

		all.weight += series__weight(row);
		all.cost += row->mean[OLD];
		if (fabs(residual) < MISFIT) {
			fitting += series__weight(row);
		} else if (noise__may_be_unchanged(noise, row)) {
			rivals[residual > 0].weight += series__weight(row);
			if (fabs(residual) > CONTRADICTION)
				rivals[residual > 0].cost += row->mean[OLD];
		}
	}
	if (fitting < WEIGHT_QUORUM * all.weight ||
	    fmax(rivals[0].weight, rivals[1].weight) >= WEIGHT_QUORUM * all.weight)
		return FINDING_UNSOUND;
	if (fmax(rivals[0].cost, rivals[1].cost) >= COST_QUORUM * all.cost)
		return FINDING_CONTRADICTED;
	return FINDING_SOUND;
}

/* Takes out the speed and at most @nr_factors latent factors, if that is sound. */
static enum finding noise__try_correction(struct noise *noise, const struct hot_rows *rows,
					  size_t nr_factors)
{
	/* Where most rows changed, the others are found from no shift at all. */
	const double starts[] = { noise->common_shift, 0 };
	enum finding finding = FINDING_UNSOUND;

	latent_factors__exit(&noise->factors);
	noise->factors = latent_factors__find(&noise->design, rows, true, nr_factors);
	for (size_t i = 0; i < ARRAY_SIZE(starts) && finding == FINDING_UNSOUND; i++) {
		struct correction correction = correction__fit(&noise->factors, rows, starts[i]);

		finding = noise__review(noise, &correction, rows);
		if (finding == FINDING_SOUND)
			noise->correction = correction;
	}
	return finding;
}

static enum treatment noise__correct(struct noise *noise, const struct hot_rows *rows)
{
	/* Each latent factor takes a degree of freedom, and must leave another. */
	size_t nr_factors = (size_t)(design__df(&noise->design) / 2) - 1;

	nr_factors = min(nr_factors, rows->len / ROWS_PER_TERM);
	nr_factors = min(nr_factors, (size_t)MAX_FACTORS);

	enum finding finding = noise__try_correction(noise, rows, nr_factors);

	if (finding == FINDING_UNSOUND && noise->factors.nr_factors)
		finding = noise__try_correction(noise, rows, 0);
	if (finding == FINDING_SOUND)
		return TREATMENT_CORRECTED;
	return noise__may_be_speed(noise, noise->common_shift) ? TREATMENT_DISPUTED :
								 TREATMENT_KEPT;
}

struct noise *noise__new(const struct noise_input *input)
{
	struct noise *noise = xcalloc(1, sizeof(*noise));
	CLEANUP(arena__exit) struct arena arena = { 0 };
	const struct sparse_costs none = { 0 };
	struct hot_rows rows = { 0 };

	noise__set_design(noise, input);
	if (input->exact)
		return noise;
	noise->absent = series__of(&noise->design, &none);
	series__add_residuals(&noise->absent, &noise->design, &none,
			      xcalloc(design__nr_runs(&noise->design), sizeof(double)));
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
	free(noise->absent.residuals);
	free(noise->work);
	free(noise);
}
