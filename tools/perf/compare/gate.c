// SPDX-License-Identifier: GPL-2.0
#include "compare/gate.h"

#include <math.h>

#include "compare/changes.h"

enum { RUNS_TO_START_WITH = 5, MOST_RUNS_ADVISED = 1000 };

/* The total or a row, in one contrast. */
struct suspect {
	const struct table *table;
	const struct contrast *contrast;
	const struct row *row; /* NULL for the total. */
	const struct change *change;
	enum gate_outcome outcome;
	double weight; /* Among those of one outcome: the sure growth, or the runs that it needs. */
};

static double suspect__percent(const struct suspect *suspect, double growth)
{
	return 100 * growth / suspect->contrast->total.old;
}

/* The interval must shrink until it lies on one side of the limit, and does so as a square root. */
static double suspect__runs_needed(const struct suspect *suspect, double limit)
{
	const struct design *design = &suspect->contrast->noise->design;
	const struct change *change = suspect->change;
	double growth = change->new - change->old, runs = 2 / design__leverage(design);
	double reach =
		growth < limit ? change->most_growth - growth : growth - change->least_growth;

	if (!design__measures_noise(design))
		return RUNS_TO_START_WITH;
	/* The growth is too uncertain for its nearness to the limit to mean much. */
	double room = fmax(fabs(limit - growth), limit / 2);

	return fmax(ceil(runs * square(reach / room)), floor(runs) + 1);
}

static void suspect__consider(struct suspect *worst, struct suspect suspect, double percent)
{
	const struct change *change = suspect.change;
	double limit = percent / 100 * suspect.contrast->total.old;

	if (change->verdict != VERDICT_UNCLEAR && change->least_growth > limit) {
		suspect.outcome = GATE_FAILED;
		/* A row says more than the total does. */
		suspect.weight = suspect.row ? suspect__percent(&suspect, change->least_growth) : 0;
	} else if (change->most_growth > limit) {
		suspect.outcome = GATE_UNDECIDED;
		suspect.weight = suspect__runs_needed(&suspect, limit);
	}
	if (!worst->change || suspect.outcome > worst->outcome ||
	    (suspect.outcome == worst->outcome && suspect.weight > worst->weight))
		*worst = suspect;
}

/* The caller frees it. */
static char *suspect__name(const struct suspect *suspect, const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist names = { 0 };

	for (size_t i = result->sort.len; suspect->row && i--;)
		strlist__add(&names, names__get(result->names, suspect->row->key->names[i])->text);

	AUTO_FREE char *name = suspect->row ? strlist__join(&names, " in ") : xstrdup("the total");

	return result->tables.len > 1 ? xasprintf("%s (%s)", name, suspect->table->name) :
					steal(name);
}

static struct gate suspect__explain(const struct suspect *suspect, const struct result *result)
{
	double limit = result->opts->change.fail_above;
	AUTO_FREE char *name = suspect__name(suspect, result);
	struct gate gate = { .outcome = suspect->outcome };

	if (gate.outcome == GATE_PASSED) {
		gate.reason =
			xasprintf("nothing grew by more than %g%% of the baseline's total", limit);
	} else if (gate.outcome == GATE_FAILED) {
		gate.reason = xasprintf(
			"%s grew by at least %.1f%% of the baseline's total, and the limit is %g%%",
			name, suspect__percent(suspect, suspect->change->least_growth), limit);
	} else {
		gate.runs_needed = fmin(suspect->weight, MOST_RUNS_ADVISED);
		gate.reason = xasprintf(
			"%s may have grown by as much as %.1f%% of the baseline's total, and the limit is %g%%. It would take %s %.0f runs a side to tell",
			name, suspect__percent(suspect, suspect->change->most_growth), limit,
			gate.runs_needed < MOST_RUNS_ADVISED &&
					design__measures_noise(&suspect->contrast->noise->design) ?
				"about" :
				"at least",
			gate.runs_needed);
	}
	return gate;
}

/* Why a table's side cannot be held against the limit, for the caller to free; NULL if it can. */
static char *table__obstacle(const struct table *table, const struct result *result, size_t side)
{
	bool has_old = result__total(result, table, 0)->period,
	     has_new = result__total(result, table, side)->period;

	if (!table__has_same_unit(table, side))
		return xasprintf(
			"the sides do not both count '%s' in %s. Record them with the same -e",
			table->name, table->unit);
	if (has_old != has_new)
		return xasprintf("the %s side has no samples of '%s'. Check that it ran",
				 has_old ? "new" : "old", table->name);
	return NULL;
}

struct gate gate__decide(const struct result *result)
{
	double percent = result->opts->change.fail_above;
	AUTO_FREE char *obstacle = NULL;
	struct suspect worst = { 0 };

	vector__for_each(&result->inputs, input)
		if (!obstacle && !input->profile->complete)
			obstacle = xasprintf("%s is incomplete. Record it again",
					     input->profile->path);
	vector__for_each(&result->tables, table) {
		for (size_t side = 1; !table->dummy && side < result->nr_sides; side++) {
			const struct contrast *contrast = &table->contrasts[side];

			obstacle = obstacle ?: table__obstacle(table, result, side);
			if (!(contrast->total.old > 0))
				continue;
			suspect__consider(
				&worst,
				(struct suspect){ table, contrast, .change = &contrast->total },
				percent);
			vector__for_each(&table->rows, row)
				suspect__consider(
					&worst,
					(struct suspect){ table, contrast, *row,
							  .change = (*row)->sides[side].changes +
								    (*row)->inclusive },
					percent);
		}
	}
	if (worst.outcome == GATE_FAILED || (worst.change && !obstacle))
		return suspect__explain(&worst, result);
	return (struct gate){
		GATE_UNDECIDED,
		.reason = steal(obstacle) ?: xstrdup("there are no samples. Record for longer")
	};
}
