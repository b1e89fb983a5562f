// SPDX-License-Identifier: GPL-2.0
#include "table/changes.h"

#include <math.h>

#include "stats/judge.h"

enum { UNCLEAR_ROWS_SHOWN = 5 };

static const struct change no_change = {
	NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, VERDICT_UNCLEAR, false
};

/* The kernel divides CPU time into user and system time by where its timer ticks fall. */
#define TICK_NANOSECONDS 4e6

/* Room for a cost in every run of a contrast. */
struct row_reader {
	const struct contrast *contrast;
	const struct table *table;
	struct cost *costs;
	uint32_t *runs;
};

static struct row_reader row_reader__init(const struct contrast *contrast,
					  const struct table *table)
{
	return (struct row_reader){ contrast, table,
				    xreallocarray(NULL, contrast->runs.len, sizeof(struct cost)),
				    xreallocarray(NULL, contrast->runs.len, sizeof(uint32_t)) };
}

static void row_reader__exit(struct row_reader *reader)
{
	free(reader->costs);
	free(reader->runs);
}

/* An entry lists its costs from the latest run back, so the room is filled from its end. */
static struct sparse_costs row_reader__read(const struct row_reader *reader, const struct row *row,
					    bool inclusive)
{
	const size_t sides[] = { 0, reader->contrast->side };
	size_t end = reader->contrast->runs.len, start = end;

	for (int i = NEW; i >= OLD; i--) {
		const struct hists *hists = &reader->table->hists[sides[i]];
		const struct hist_entry *entry = row->sides[sides[i]].entry;
		size_t first_run = i == NEW ? reader->table->hists[0].runs.len : 0;

		run_costs__for_each(&hists->run_costs, entry ? entry->latest[inclusive] : 0, own) {
			reader->costs[--start] = own->cost;
			reader->runs[start] = first_run + own->run;
		}
	}
	return (struct sparse_costs){ reader->costs + start, reader->runs + start, end - start };
}

void contrast__add_self_costs(const struct contrast *contrast, const struct table *table,
			      const struct row *row, struct cost *sums)
{
	CLEANUP(row_reader__exit) struct row_reader reader = row_reader__init(contrast, table);
	struct sparse_costs own = row_reader__read(&reader, row, false);

	for (size_t i = 0; i < own.len; i++)
		cost__add(&sums[own.runs[i]], &own.costs[i]);
}

/* An input that lacks the event has no run. The others have theirs in order. */
static void contrast__add_runs(struct contrast *contrast, const struct result *result,
			       const struct hists *hists)
{
	size_t input = 0;

	vector__for_each(&hists->runs, run) {
		while (result->inputs.items[input].profile != run->profile)
			input++;
		vector__push(&contrast->runs, { run, input, result__work(result, input) });
	}
}

/* A time that the kernel counts in steps of @step varies as a sum of such samples would. */
static struct cost cost__of_time(uint64_t nanoseconds, double step)
{
	return (struct cost){ .period = nanoseconds, .squares = (double)nanoseconds * step };
}

/*
 * Chance decides in which row a sample falls, but not how many samples there are. So in a run that
 * `perfdelta run` recorded from start to end, the total is right but for its last period.
 */
static struct cost hist_run__total(const struct hist_run *run)
{
	struct cost total = run->total.all;

	if (run->profile->coverage.times.wall && total.samples)
		total.squares /= (double)total.samples;
	return total;
}

/* By run. The caller frees it. */
static struct cost *contrast__totals(const struct contrast *contrast, bool admitted)
{
	struct cost *totals = xcalloc(contrast->runs.len, sizeof(*totals));

	for (size_t i = 0; i < contrast->runs.len; i++) {
		const struct hist_run *run = contrast->runs.items[i].run;

		totals[i] = admitted ? run->total.admitted : hist_run__total(run);
	}
	return totals;
}

static struct change contrast__judge_total(const struct contrast *contrast, bool admitted)
{
	AUTO_FREE struct cost *totals = contrast__totals(contrast, admitted);
	struct design design = contrast->noise->design;

	design.divisors = contrast->divisors;
	return judge_total(&design, totals);
}

static struct run_times contrast__judge_times(const struct contrast *contrast)
{
	size_t nr_runs = contrast->runs.len;
	AUTO_FREE struct cost *costs = xcalloc(4 * nr_runs, sizeof(*costs));
	AUTO_FREE double *divisors = xcalloc(nr_runs, sizeof(*divisors));
	struct cost *wall = costs, *cpu = wall + nr_runs, *user = cpu + nr_runs,
		    *system = user + nr_runs;
	struct design design = contrast->noise->design;

	for (size_t i = 0; i < nr_runs; i++) {
		const struct run_coverage *coverage =
			&contrast->runs.items[i].run->profile->coverage;
		const struct command_times *times = &coverage->times;

		if (!times->wall)
			return (struct run_times){ 0 };
		wall[i] = cost__of_time(times->wall, 1);
		cpu[i] = cost__of_time(times->user + times->system, 1);
		user[i] = cost__of_time(times->user, TICK_NANOSECONDS);
		system[i] = cost__of_time(times->system, TICK_NANOSECONDS);
		divisors[i] = contrast->runs.items[i].work * run_coverage__nr_runs(coverage);
	}
	design.divisors = divisors;
	design.scaling_variance = 0;
	return (struct run_times){ true, judge_total(&design, wall), judge_total(&design, cpu),
				   judge_total(&design, user), judge_total(&design, system) };
}

struct change contrast__judge_utilization(const struct contrast *contrast)
{
	AUTO_FREE struct cost *costs = contrast__totals(contrast, false);
	AUTO_FREE double *divisors = xcalloc(contrast->runs.len, sizeof(*divisors));
	struct design design = { { contrast->noise->design.nr_runs[OLD],
				   contrast->noise->design.nr_runs[NEW] },
				 .divisors = divisors };

	for (size_t i = 0; i < contrast->runs.len; i++) {
		const struct hist_run *run = contrast->runs.items[i].run;
		const struct command_times *times = &run->profile->coverage.times;

		divisors[i] =
			(double)run->profile->duration / event_coverage__scale(&run->coverage);
		if (contrast->timing.is_known) {
			costs[i] = cost__of_time(times->user + times->system, 1);
			divisors[i] = (double)times->wall;
		}
		if (!divisors[i])
			return no_change;
	}
	return judge_total(&design, costs);
}

static struct sparse_costs row_reader__self_costs(const void *context, size_t index)
{
	const struct row_reader *reader = context;

	return row_reader__read(reader, reader->table->rows.items[index], false);
}

/* Interleaving makes the noise so small that the measured time is better than a count of samples.
 */
static bool contrast__total_is_cpu_time(const struct contrast *contrast, const struct table *table,
					const struct result *result)
{
	return contrast->conditions.interleaved && contrast->timing.is_known && !table->excludes &&
	       !table->hists->derived && !strcmp(table->unit, "nanoseconds") &&
	       !result->opts->change.inputs_are_filtered;
}

static enum normalize table__normalization(const struct table *table, size_t side,
					   const struct result *result)
{
	enum normalize asked = result->opts->change.normalize;

	if (!table__has_same_unit(table, side))
		return NORMALIZE_TOTAL;
	/* A sleep takes no longer on a slow machine. */
	if (asked == NORMALIZE_AUTO &&
	    (table->hists->derived || starts_with(table->name, "offcpu-time")))
		return NORMALIZE_NONE;
	return asked;
}

/* See struct design. 0 unless just one of the two is exact. */
static double hists__mixed_period(const struct hists *old, const struct hists *new)
{
	const struct cost *sampled = old->exact ? &new->total.all : &old->total.all;

	if (old->exact == new->exact || !sampled->period)
		return 0;
	return sampled->squares / (double)sampled->period;
}

/* The machine's noise is learnt from self costs: inclusive ones count a change many times over. */
static void contrast__init(struct contrast *contrast, const struct table *table,
			   const struct result *result)
{
	const struct hists *old = &table->hists[0], *new = &table->hists[contrast->side];
	bool same_unit = table__has_same_unit(table, contrast->side);

	contrast__add_runs(contrast, result, old);
	contrast__add_runs(contrast, result, new);
	contrast->conditions = conditions__of(old, new);
	contrast->divisors = xcalloc(contrast->runs.len, sizeof(*contrast->divisors));
	for (size_t i = 0; i < contrast->runs.len; i++)
		contrast->divisors[i] = contrast->runs.items[i].work *
					hist_run__divisor(contrast->runs.items[i].run);

	AUTO_FREE struct cost *totals = contrast__totals(contrast, result->opts->relative);
	CLEANUP(row_reader__exit) struct row_reader reader = row_reader__init(contrast, table);
	struct noise_input input = {
		.nr_runs = { old->runs.len, new->runs.len },
		.work = contrast->divisors,
		.totals = totals,
		.normalize = table__normalization(table, contrast->side, result),
		.same_unit = same_unit,
		.partners = contrast->conditions.partners,
		.pairs_rows = contrast->conditions.partners && contrast->conditions.interleaved,
		.exact = old->exact && new->exact,
		.mixed_period = hists__mixed_period(old, new),
		.nr_looks = result->opts->change.nr_looks,
		.separation = contrast->conditions.separation,
		.scaling_variance = contrast->conditions.scaling_variance,
		.nr_rows = table->rows.len,
		.row_costs = row_reader__self_costs,
		.context = &reader,
	};

	contrast->noise = noise__new(&input);
	contrast->has_intervals = !input.exact;
	contrast->timing = contrast__judge_times(contrast);
	if (!same_unit)
		return;
	contrast->total = contrast->sampled = contrast__judge_total(contrast, false);
	if (contrast__total_is_cpu_time(contrast, table, result))
		contrast->total = contrast->timing.cpu;
	contrast->admitted = result__is_filtered(result) ? contrast__judge_total(contrast, true) :
							   contrast->total;
}

void change__withdraw(struct change *change)
{
	change->p = change->q = NAN;
	change->verdict = VERDICT_UNCLEAR;
}

static void contrast__judge_rows(struct contrast *contrast, struct table *table,
				 const struct result *result, bool inclusive)
{
	CLEANUP(row_reader__exit) struct row_reader reader = row_reader__init(contrast, table);
	AUTO_FREE struct change **changes = xcalloc(table->rows.len, sizeof(struct change *));

	for (size_t i = 0; i < table->rows.len; i++) {
		changes[i] = &table->rows.items[i]->sides[contrast->side].changes[inclusive];
		*changes[i] =
			noise__judge(contrast->noise,
				     row_reader__read(&reader, table->rows.items[i], inclusive));
		if (table->hists->derived &&
		    row__has_name(table->rows.items[i], result, PREEMPTED_NAME))
			change__withdraw(changes[i]);
		contrast->has_intervals |= !changes[i]->is_certain;
		contrast->nr_tests[inclusive] += !isnan(changes[i]->p);
	}
	changes__decide(changes, table->rows.len);
}

struct change contrast__judge_part(const struct contrast *contrast, const struct cost *costs)
{
	size_t nr_tests = max(contrast->nr_tests[false], contrast->nr_tests[true]);
	struct change change = noise__judge(
		contrast->noise, (struct sparse_costs){ costs, .len = contrast->runs.len });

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

		*contrast = (struct contrast){ .side = side,
					       .total = no_change,
					       .admitted = no_change };
		if (!table->hists[side].runs.len)
			continue;
		contrast__init(contrast, table, result);
		vector__for_each(&table->rows, row)
			(*row)->sides[side].changes =
				arena__alloc(&result->arena, nr_kinds * sizeof(struct change));
		for (size_t kind = 0; kind < nr_kinds; kind++)
			contrast__judge_rows(contrast, table, result, kind);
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
		vector__exit(&table->contrasts[side].runs);
		free(table->contrasts[side].divisors);
		free(table->contrasts[side].conditions.partners);
		noise__delete(table->contrasts[side].noise);
	}
	free(table->contrasts);
}

const struct run_times *result__timing(const struct result *result, size_t side)
{
	vector__for_each(&result->tables, table)
		if (table->contrasts && table->contrasts[side].timing.is_known)
			return &table->contrasts[side].timing;
	return NULL;
}

double change__rank(const struct change *change)
{
	if (!change)
		return NAN;

	double size = fabs(change->measured_new - change->old);

	if (change->verdict == VERDICT_SAME)
		return -1e40 / (change->old + 1);
	return change__is_clear(change) ? size : -1 / (size + 1e-30);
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

	return compare(b_rank, a_rank) ?: compare(a->position, b->position);
}

void table__drop_unclear_rows(struct table *table, const struct result *result)
{
	size_t nr_sides = result->nr_sides, kept = 0;
	double least = table__is_exact(table, nr_sides) && table->contrasts[1].noise ?
			       TRIFLE_PERCENT / 100 * table->contrasts[1].noise->total.old :
			       0;

	vector__sort(&table->rows, row__cmp_rank, &nr_sides);
	while (kept < table->rows.len && row__best_rank(table->rows.items[kept], nr_sides) >= least)
		kept++;
	kept += UNCLEAR_ROWS_SHOWN;
	if (table->rows.len <= kept + 1)
		return;
	table->nr_unclear_rows = table->rows.len - kept;
	table->rows.len = kept;
}
