// SPDX-License-Identifier: GPL-2.0
#include "compare/gate.h"

#include <math.h>

#include "compare/gate-obstacle.h"
#include "findings/move-search.h"
#include "findings/parts.h"

enum { RUNS_TO_START_WITH = 5 };

struct judge {
	const struct result *result;
	struct gate *gate;
	struct moves moves; /* Among the rows at hand. */
	/* See judge__measure_falls(). */
	double vanished, fallen;
};

static double suspect__limit(const struct suspect *suspect, const struct result *result)
{
	return result->opts->change.fail_above / 100 * suspect->base;
}

/* The part of the square of its @half_width that drift and scaling leave after any number of runs.
 */
static double suspect__lasting_square(const struct suspect *suspect, double half_width)
{
	const struct design *design = &suspect->contrast->noise->design;
	double variance = suspect->subject < SUBJECT_CPU_TIME ? design__common_variance(design) :
								design->drift_variance;
	double common = square(t_critical(SIGNIFICANCE, INFINITY) * suspect->change.new) * variance;

	return common + fmax(square(half_width) - common, 0) * design->drift_ratio /
				(design->drift_ratio + design__leverage(design));
}

/* The interval must shrink until it lies on one side of the limit, and does so as a square root. */
static double suspect__runs_needed(const struct suspect *suspect, double limit)
{
	const struct design *design = &suspect->contrast->noise->design;
	const struct change *change = &suspect->change;
	double growth = change->new - change->old, runs = 2 / design__leverage(design);
	double half_width =
		growth < limit ? change->most_growth - growth : growth - change->least_growth;
	/* The growth is too uncertain for its nearness to the limit to mean much. */
	double room = fmax(fabs(limit - growth), limit / 2);
	double lasting = suspect__lasting_square(suspect, half_width);

	if (!design__measures_noise(design))
		return RUNS_TO_START_WITH;
	if (lasting && lasting >= square(room))
		return INFINITY;
	return fmax(ceil(runs * (square(half_width) - lasting) / (square(room) - lasting)),
		    floor(runs) + 1);
}

/* Of two with one outcome, the heavier is reported. A row says more than a total does. */
static double suspect__weight(const struct suspect *suspect)
{
	if (suspect->outcome != GATE_FAILED)
		return suspect->runs_needed;
	return suspect->change.least_growth / suspect->base * (suspect->row ? 1e9 : 1);
}

/* A sleep goes on while its process waits for its turn, so interleaving hides part of it. */
static bool suspect__can_be_ruled_out(const struct suspect *suspect)
{
	return suspect->subject != SUBJECT_WALL_TIME || !suspect->contrast->conditions.interleaved;
}

static void judge__consider(struct judge *judge, struct suspect suspect)
{
	const struct change *change = &suspect.change;
	struct suspect *worst = &judge->gate->worst;
	double limit = suspect__limit(&suspect, judge->result);

	judge->gate->nr_judged[suspect.subject] += suspect__can_be_ruled_out(&suspect);
	/* A correction may be wrong, so it never fails a cost that did not grow as measured. */
	if (change__is_clear(change) && change->least_growth > limit &&
	    change->measured_new > change->old) {
		suspect.outcome = GATE_FAILED;
		judge->gate->nr_judged[suspect.subject]++;
	} else if (change->most_growth > limit && suspect__can_be_ruled_out(&suspect)) {
		suspect.outcome = GATE_UNDECIDED;
		suspect.runs_needed = suspect__runs_needed(&suspect, limit);
	}
	if (!worst->table || suspect.outcome > worst->outcome ||
	    (suspect.outcome == worst->outcome &&
	     suspect__weight(&suspect) > suspect__weight(worst)))
		*worst = suspect;
}

static double row__self_growth(const struct row *row, size_t side)
{
	const struct change *change = row__change_of(row, side, false);

	return change->new - change->old;
}

/* Judges @suspect without the part of its growth that may have @moved in from other rows. */
static void judge__consider_net(struct judge *judge, struct suspect suspect, double moved)
{
	suspect.change.least_growth -= moved;
	suspect.change.most_growth -= moved;
	suspect.may_be_more = moved > 0;
	judge__consider(judge, suspect);
}

static uint32_t row__symbol(const struct row *row, const struct result *result)
{
	return row->key->names[sort_order__column(&result->sort, NAME_SYMBOL)];
}

static bool judge__has_moved(const struct judge *judge, const struct row *row)
{
	return judge->moves.list.len &&
	       moves__involve(&judge->moves, row__symbol(row, judge->result));
}

static bool judge__was_renamed(const struct judge *judge, const struct row *row)
{
	vector__for_each(&judge->moves.list, move)
		if (move->kind == MOVE_RENAMED && move->function == row__symbol(row, judge->result))
			return true;
	return false;
}

/*
 * Exact counts come without stacks or machine code, so they cannot show every move. A function that
 * vanished may have been inlined into any row, and a new one may hold what any row has lost.
 */
static void judge__measure_falls(struct judge *judge, const struct table *table, size_t side)
{
	judge->vanished = judge->fallen = 0;
	if (!contrast__is_exact(&table->contrasts[side]))
		return;
	vector__for_each(&table->rows, row) {
		double fall = -row__self_growth(*row, side);

		if (fall <= 0 || judge__was_renamed(judge, *row))
			continue;
		judge->fallen += fall;
		if (!row__cost_of(*row, side, false).period)
			judge->vanished += fall;
	}
}

/* Judges the rows that take part in a move as they would be without it. */
static void judge__moved_rows(struct judge *judge, struct suspect suspect)
{
	const struct result *result = judge->result;

	if (!sort_order__has(&result->sort, NAME_SYMBOL) ||
	    !table__has_same_unit(suspect.table, suspect.contrast->side))
		return;

	CLEANUP(paths__exit)
	struct paths paths = paths__collect(result, suspect.table, suspect.contrast->side);

	judge->moves = paths__extract_moves(&paths);
	judge__measure_falls(judge, suspect.table, suspect.contrast->side);
	suspect.subject = SUBJECT_ROW;
	suspect.is_net = true;
	vector__for_each(&suspect.table->rows, row) {
		struct part_key key = { row__symbol(*row, result),
					result->inclusive ? PART_ALL : PART_SELF };

		if (!judge__has_moved(judge, *row))
			continue;
		suspect.row = *row;
		suspect.change = paths__judge_part(&paths, &key);
		if (suspect.change.new)
			judge__consider_net(judge, suspect,
					    moves__old_name(&judge->moves, key.function) !=
							    key.function ?
						    judge->vanished :
						    judge->fallen);
	}
}

/* Cost moves in and out of such rows when a function is renamed or a binary is stripped. */
static bool judge__is_unpaired(const struct judge *judge, const struct row *row, size_t side)
{
	const struct result *result = judge->result;

	if (judge__has_moved(judge, row))
		return false;
	for (size_t i = 0; i < result->sort.len; i++)
		if (name__is_unknown(names__get(result->names, row->key->names[i])))
			return true;
	return !row->sides[0].entry || !row->sides[side].entry;
}

/* The cost that left the unpaired rows, and so may be what others of them gained. */
static double judge__freed_cost(const struct judge *judge, const struct table *table, size_t side)
{
	double freed = 0;

	vector__for_each(&table->rows, row)
		if (judge__is_unpaired(judge, *row, side))
			freed += fmax(-row__self_growth(*row, side), 0);
	return freed;
}

static void judge__unpaired_code(struct judge *judge, struct suspect suspect, double freed)
{
	const struct contrast *contrast = suspect.contrast;
	AUTO_FREE struct cost *sums = xcalloc(contrast->runs.len, sizeof(*sums));

	vector__for_each(&suspect.table->rows, row) {
		if (!judge__is_unpaired(judge, *row, contrast->side))
			continue;
		contrast__add_self_costs(contrast, suspect.table, *row, sums);
		if (!suspect.row || row__self_growth(*row, contrast->side) >
					    row__self_growth(suspect.row, contrast->side))
			suspect.row = *row;
	}
	suspect.subject = SUBJECT_UNPAIRED_CODE;
	suspect.change = contrast__judge_part(contrast, sums);
	judge__consider_net(judge, suspect, fmax(judge->fallen - freed, 0));
}

static void judge__rows(struct judge *judge, struct suspect suspect)
{
	size_t side = suspect.contrast->side;
	double freed = judge__freed_cost(judge, suspect.table, side);
	bool cost_moved = freed > suspect__limit(&suspect, judge->result) / 2;

	if (cost_moved)
		judge__unpaired_code(judge, suspect, freed);
	suspect.subject = SUBJECT_ROW;
	vector__for_each(&suspect.table->rows, row) {
		if (judge__has_moved(judge, *row))
			continue;
		suspect.row = *row;
		suspect.change = *row__change(*row, side);
		if (!judge__is_unpaired(judge, *row, side)) {
			judge__consider_net(judge, suspect,
					    (*row)->inclusive ? 0 : judge->vanished);
		} else if (!cost_moved) {
			/* A renamed caller would seem to bring all the cost below it along. */
			suspect.change = *row__change_of(*row, side, false);
			if (!contrast__is_exact(suspect.contrast))
				suspect.change.least_growth -= freed;
			judge__consider_net(judge, suspect, judge->fallen);
		}
	}
}

static void judge__samples(struct judge *judge, const struct table *table, size_t side)
{
	const struct result *result = judge->result;
	const struct contrast *contrast = &table->contrasts[side];
	struct suspect suspect = {
		.subject = result__is_filtered(result) ? SUBJECT_FILTERED_TOTAL : SUBJECT_TOTAL,
		.table = table,
		.contrast = contrast,
		.change = contrast->admitted,
		.base = contrast__total(contrast, result)->old,
	};

	if (change_opts__fails_on(&result->opts->change, FAIL_ON_TOTAL))
		judge__consider(judge, suspect);
	if (change_opts__fails_on(&result->opts->change, FAIL_ON_ROWS)) {
		judge__measure_falls(judge, table, side);
		judge__moved_rows(judge, suspect);
		judge__rows(judge, suspect);
		moves__exit(&judge->moves);
		judge->moves = (struct moves){ 0 };
	}
}

static bool judge__is_whole(const struct judge *judge)
{
	return !result__is_filtered(judge->result) &&
	       !judge->result->opts->change.inputs_are_filtered;
}

static bool judge__wants_wall_time(const struct judge *judge)
{
	unsigned int fail_on = judge->result->opts->change.fail_on;

	return fail_on ? fail_on & FAIL_ON_WALL : judge__is_whole(judge);
}

/* Recordings that `perfdelta run` did not make may still tell the time that passed. */
static void judge__wall_clock(struct judge *judge, const struct table *table, size_t side)
{
	const struct contrast *contrast = &table->contrasts[side];

	if (table__has_wall_clock(table, side) && !contrast->timing.is_known &&
	    judge__wants_wall_time(judge))
		judge__consider(
			judge,
			(struct suspect){ SUBJECT_WALL_TIME, table, contrast,
					  .change = contrast->admitted,
					  .base = contrast__total(contrast, judge->result)->old });
}

static void judge__times(struct judge *judge, const struct table *table, size_t side)
{
	const struct change_opts *opts = &judge->result->opts->change;
	const struct contrast *contrast = &table->contrasts[side];
	const struct run_times *timing = &contrast->timing;
	bool is_whole = judge__is_whole(judge);
	const struct {
		bool is_judged;
		enum gate_subject subject;
		const struct change *change, *base;
	} times[] = {
		{ is_whole && change_opts__fails_on(opts, FAIL_ON_TOTAL), SUBJECT_CPU_TIME,
		  &timing->cpu, &timing->cpu },
		/* It stands for the rows that the kernel would have had. */
		{ is_whole && change_opts__fails_on(opts, FAIL_ON_ROWS) &&
			  table->excludes & EXCLUDES_KERNEL,
		  SUBJECT_SYSTEM_TIME, &timing->system, &timing->cpu },
		{ judge__wants_wall_time(judge), SUBJECT_WALL_TIME, &timing->wall, &timing->wall },
	};

	for (size_t i = 0; timing->is_known && i < ARRAY_SIZE(times); i++)
		if (times[i].is_judged)
			judge__consider(judge, (struct suspect){ times[i].subject, table, contrast,
								 .change = *times[i].change,
								 .base = times[i].base->old });
}

/*
 * Of exact events the first decides. The others come from a simulation of caches and branches, and
 * any edit that moves code or data changes them.
 */
static void judge__all(struct judge *judge)
{
	const struct result *result = judge->result;

	for (size_t side = 1; side < result->nr_sides; side++) {
		bool is_first = true;

		vector__for_each(&result->tables, table) {
			judge__wall_clock(judge, table, side);
			if (table->dummy || table->hists->derived)
				continue;
			if (!is_first && table__is_exact(table, result->nr_sides)) {
				judge->gate->skips_events = true;
				continue;
			}
			judge__samples(judge, table, side);
			if (is_first)
				judge__times(judge, table, side);
			is_first = false;
		}
	}
}

struct gate *gate__new(const struct result *result)
{
	struct gate *gate = xcalloc(1, sizeof(*gate));

	if (!gate__check_inputs(result, &gate->obstacle)) {
		error__printf(&gate->obstacle, "there are no samples to judge. Record for longer");
		judge__all(&(struct judge){ result, .gate = gate });
	}
	if (!gate->worst.table)
		gate->worst.outcome = GATE_REFUSED;
	return gate;
}
