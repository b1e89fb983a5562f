// SPDX-License-Identifier: GPL-2.0
#include "compare/changes.h"

#include <math.h>

#include "stats/judge.h"

enum { UNCLEAR_ROWS_SHOWN = 5 };

static const struct change no_change = {
	NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, VERDICT_UNCLEAR
};

/* What a contrast's costs are taken from. */
struct source_of_costs {
	const struct table *table;
	size_t side;
	bool inclusive;
};

static void row_costs(const void *context, size_t index, struct cost *costs)
{
	const struct source_of_costs *source = context;
	const struct table *table = source->table;
	const size_t sides[] = { 0, source->side };

	for (size_t i = 0; i < ARRAY_SIZE(sides); i++)
		for (size_t run = 0; run < table->hists[sides[i]].runs.len; run++)
			*costs++ = table__run_cost(table, table->rows.items[index], sides[i], run,
						   source->inclusive);
}

double *result__work(const struct result *result)
{
	const struct change_opts *opts = &result->opts->change;
	double *work = xcalloc(result->inputs.len, sizeof(*work));

	for (size_t i = 0; i < result->inputs.len; i++) {
		size_t place =
			opts->work.len == result->inputs.len ? i : result->inputs.items[i].side;

		work[i] = opts->work.len ? opts->work.items[place] : 1;
	}
	return work;
}

/* An input that lacks the event has no run. The others have theirs in order. */
static void contrast__add_runs(struct contrast *contrast, const struct result *result,
			       const struct hists *hists)
{
	size_t input = 0;

	vector__for_each(&hists->runs, run) {
		while (result->inputs.items[input].profile != run->profile)
			input++;
		vector__push(&contrast->inputs, input);
	}
}

/* The caller frees these two. */
static double *contrast__by_run(const struct contrast *contrast, const double *by_input)
{
	double *by_run = xcalloc(contrast->inputs.len, sizeof(*by_run));

	for (size_t run = 0; run < contrast->inputs.len; run++)
		by_run[run] = by_input[contrast->inputs.items[run]];
	return by_run;
}

static struct cost *contrast__totals(const struct contrast *contrast, const struct table *table,
				     bool admitted)
{
	struct cost *totals = xcalloc(contrast->inputs.len, sizeof(*totals)), *next = totals;
	const size_t sides[] = { 0, contrast->side };

	for (size_t i = 0; i < ARRAY_SIZE(sides); i++)
		vector__for_each(&table->hists[sides[i]].runs, run)
			*next++ = admitted ? run->total.admitted : run->total.all;
	return totals;
}

struct change contrast__judge_total(const struct contrast *contrast, const struct table *table,
				    bool admitted, const double *divisors)
{
	AUTO_FREE struct cost *totals = contrast__totals(contrast, table, admitted);
	AUTO_FREE double *by_run = contrast__by_run(contrast, divisors);
	struct design design = contrast->noise->design;

	design.divisors = by_run;
	return judge_total(&design, totals);
}

struct change contrast__judge_measure(const struct contrast *contrast, const double *by_input)
{
	AUTO_FREE struct cost *costs = xcalloc(contrast->inputs.len, sizeof(*costs));
	AUTO_FREE double *ones = xcalloc(contrast->inputs.len, sizeof(*ones));
	struct design design = contrast->noise->design;

	/* As samples of period 1, which are so many that their sampling error vanishes. */
	for (size_t run = 0; run < contrast->inputs.len; run++) {
		double value = round(by_input[contrast->inputs.items[run]]);

		costs[run] = (struct cost){ (uint64_t)value, (uint64_t)value, value };
		ones[run] = 1;
	}
	design.divisors = ones;
	return judge_total(&design, costs);
}

/* The machine's noise is learnt from self costs: inclusive ones count a change many times over. */
static void contrast__init(struct contrast *contrast, const struct table *table,
			   const struct result *result)
{
	AUTO_FREE double *work = result__work(result);
	bool same_unit = table__has_same_unit(table, contrast->side);

	contrast__add_runs(contrast, result, &table->hists[0]);
	contrast__add_runs(contrast, result, &table->hists[contrast->side]);

	AUTO_FREE double *work_by_run = contrast__by_run(contrast, work);
	AUTO_FREE struct cost *totals = contrast__totals(contrast, table, result->opts->relative);
	struct noise_input input = {
		.nr_runs = { table->hists[0].runs.len, table->hists[contrast->side].runs.len },
		.work = work_by_run,
		.totals = totals,
		.normalize = same_unit ? result->opts->change.normalize : NORMALIZE_TOTAL,
		.nr_rows = table->rows.len,
		.row_costs = row_costs,
		.context = &(struct source_of_costs){ table, contrast->side, false },
	};

	contrast->noise = noise__new(&input);
	if (same_unit)
		contrast->total = contrast->noise->total;
}

static void contrast__judge_rows(struct contrast *contrast, struct table *table, bool inclusive)
{
	const struct source_of_costs source = { table, contrast->side, inclusive };
	AUTO_FREE struct cost *costs = xcalloc(contrast->inputs.len, sizeof(*costs));
	AUTO_FREE struct change **changes = xcalloc(table->rows.len, sizeof(struct change *));

	for (size_t i = 0; i < table->rows.len; i++) {
		row_costs(&source, i, costs);
		changes[i] = &table->rows.items[i]->sides[contrast->side].changes[inclusive];
		*changes[i] = noise__judge(contrast->noise, costs);
		contrast->nr_tests[inclusive] += !isnan(changes[i]->p);
	}
	changes__decide(changes, table->rows.len);
}

struct change contrast__judge_part(const struct contrast *contrast, const struct cost *by_input,
				   size_t stride)
{
	AUTO_FREE struct cost *costs = xcalloc(contrast->inputs.len, sizeof(*costs));
	size_t nr_tests = max(contrast->nr_tests[false], contrast->nr_tests[true]);

	for (size_t run = 0; run < contrast->inputs.len; run++)
		memcpy(&costs[run], (const char *)by_input + contrast->inputs.items[run] * stride,
		       sizeof(*costs));

	struct change change = noise__judge(contrast->noise, costs);

	change.p *= (double)(nr_tests ?: 1);
	changes__decide((struct change *[]){ &change }, 1);
	return change;
}

void table__judge(struct table *table, struct result *result)
{
	size_t nr_kinds = result->inclusive ? 2 : 1;

	table->contrasts = xcalloc(result->nr_sides, sizeof(*table->contrasts));
	for (size_t side = 1; side < result->nr_sides; side++) {
		struct contrast *contrast = &table->contrasts[side];

		*contrast = (struct contrast){ .side = side, .total = no_change };
		if (!table->hists[side].runs.len)
			continue;
		contrast__init(contrast, table, result);
		vector__for_each(&table->rows, row)
			(*row)->sides[side].changes =
				arena__alloc(&result->arena, nr_kinds * sizeof(struct change));
		for (size_t kind = 0; kind < nr_kinds; kind++)
			contrast__judge_rows(contrast, table, kind);
	}
}

bool table__is_adjusted(const struct table *table, size_t side)
{
	const struct noise *noise = table->contrasts ? table->contrasts[side].noise : NULL;

	return noise &&
	       (noise->treatment == TREATMENT_CORRECTED || noise->treatment == TREATMENT_SHARES);
}

void table__free_contrasts(struct table *table, size_t nr_sides)
{
	for (size_t side = 1; table->contrasts && side < nr_sides; side++) {
		vector__exit(&table->contrasts[side].inputs);
		noise__delete(table->contrasts[side].noise);
	}
	free(table->contrasts);
}

double change__rank(const struct change *change)
{
	if (!change)
		return NAN;

	double size = fabs(change->measured_new - change->old);

	return change->verdict == VERDICT_UNCLEAR ? -1 / (size + 1e-30) : size;
}

static double row__best_rank(const struct row *row, size_t nr_sides)
{
	double rank = -INFINITY;

	for (size_t side = 1; side < nr_sides; side++)
		rank = fmax(rank, change__rank(row__change(row, side)));
	return rank;
}

static int row__cmp_rank(const void *left, const void *right, void *nr_sides)
{
	const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;
	double a_rank = row__best_rank(a, *(size_t *)nr_sides),
	       b_rank = row__best_rank(b, *(size_t *)nr_sides);

	return compare(b_rank, a_rank) ?: compare(a->key, b->key);
}

void table__drop_unclear_rows(struct table *table, const struct result *result)
{
	size_t nr_sides = result->nr_sides, kept = 0;

	vector__sort(&table->rows, row__cmp_rank, &nr_sides);
	while (kept < table->rows.len && row__best_rank(table->rows.items[kept], nr_sides) >= 0)
		kept++;
	kept += UNCLEAR_ROWS_SHOWN;
	if (table->rows.len <= kept + 1)
		return;
	strlist__printf(&table->footer, "%zu more rows with no clear change; -v lists them",
			table->rows.len - kept);
	table->rows.len = kept;
}
