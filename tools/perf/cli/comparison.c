// SPDX-License-Identifier: GPL-2.0
#include "cli/comparison.h"

#include <math.h>

#include "lib/clock.h"
#include "stats/sequential.h"

/* Ends whose totals agree to within this share have nothing worth a search. */
#define NEGLIGIBLE 0.005
/* A new comparison of another commit tells more than further runs of an unclear one. */
enum { MAX_RUNS_FOR_A_SIDE = 10 };

struct comparison *comparison__new(const struct analysis *analysis,
				   const struct experiment_opts *opts, const char *const folders[2],
				   uint64_t deadline)
{
	struct comparison *comparison = xcalloc(1, sizeof(*comparison));
	struct analysis *own = &comparison->analysis;

	*own = *analysis;
	own->input = (struct input_args){ .load = analysis->input.load };
	own->symbols.symbol_path = (struct strlist){ 0 };
	vector__for_each(&analysis->symbols.symbol_path, path)
		strlist__add(&own->symbols.symbol_path, *path);
	own->symbol_path = symbol_path__new(&own->symbols.symbol_path);
	comparison->opts = *opts;
	for (int side = 0; side < 2; side++)
		comparison->opts.sides[side].folder = folders[side];
	comparison->measurement.analysis = own;
	comparison->measurement.opts = &comparison->opts;
	comparison->measurement.deadline = deadline;
	return comparison;
}

void comparison__delete(struct comparison *comparison)
{
	if (!comparison)
		return;
	measurement__exit(&comparison->measurement);
	symbol_path__delete(comparison->analysis.symbol_path);
	strlist__exit(&comparison->analysis.symbols.symbol_path);
	input_args__exit(&comparison->analysis.input);
	free(comparison);
}

static void bisection__follow(struct bisection *bisection, const struct followed_cost *cost,
			      const struct result *result, const struct table *table)
{
	const char *what = strcmp(cost->event, OFF_CPU_EVENT) ? "cost" : "waiting";

	free(bisection->subject);
	free(bisection->unit.name);
	if (cost->only_callee)
		bisection->subject = xasprintf("The %s of %s's calls of %s", what, cost->symbol,
					       cost->only_callee);
	else if (cost->symbol)
		bisection->subject = xasprintf("The %s of %s", what, cost->symbol);
	else
		bisection->subject =
			xasprintf("The total of %s%s", cost->event,
				  result__is_filtered(result) ? " that passes the filters" : "");
	bisection->unit.name = xstrdup(table->unit);
	bisection->unit.decimals = table->hists->decimals;
}

/* Waiting may be all but nothing on the old side, so it is measured against the time that passed.
 */
static double table__yardstick(const struct table *table)
{
	const struct contrast *contrast = &table->contrasts[1];

	return (table->hists->derived ? contrast->timing.wall.old : contrast->total.old) ?: 1;
}

static struct observation observation__of(const struct change *change, double total)
{
	return (struct observation){ change__difference(change) / total,
				     change->least_growth / total,
				     change->most_growth / total,
				     change__is_clear(change),
				     change->old,
				     total };
}

static bool observation__answers(const struct observation *seen,
				 const struct probe_request *request)
{
	double a = seen->low / request->expected, b = seen->high / request->expected;

	if (!request->expected)
		return seen->is_clear || (seen->low > -NEGLIGIBLE && seen->high < NEGLIGIBLE);
	if (request->purpose == PROBE_SIDE)
		return fmin(a, b) > 0 || fmax(a, b) < 1;
	return seen->is_clear || fmax(a, b) < 0.5;
}

static int comparison__look(const struct comparison *comparison, bool chooses,
			    struct followed_cost *cost, struct bisection *bisection,
			    struct observation *observation, struct error *err)
{
	SCOPED(result) result = measurement__result(&comparison->measurement, err);

	if (!result)
		return -EINVAL;
	if (!result->findings->table)
		return error__set(err, -EINVAL, "the two revisions have no event in common");

	bool is_clear = chooses && followed_cost__choose(cost, result);
	const struct table *table = followed_cost__table(cost, result);

	if (!table)
		return error__set(err, -EINVAL, "a recording lacks the event '%s'", cost->event);

	struct change change = followed_cost__change(cost, result, table);

	*observation = observation__of(&change, table__yardstick(table));
	if (chooses) {
		observation->is_clear &= is_clear;
		bisection__follow(bisection, cost, result, table);
	}
	return 0;
}

int comparison__run(struct comparison *comparison, const struct probe_request *request,
		    struct followed_cost *cost, struct bisection *bisection,
		    struct observation *observation, struct error *err)
{
	struct measurement *measurement = &comparison->measurement;
	unsigned int max_runs = comparison->opts.max_runs;
	bool chooses = !cost->event;
	int ret = measurement__start(measurement, err);

	/* Which side a commit is on is no claim. The probabilities allow for its being wrong. */
	if (request->purpose == PROBE_SIDE)
		max_runs = min(max_runs, (unsigned int)MAX_RUNS_FOR_A_SIDE);
	else
		comparison->analysis.compare.change.nr_looks = sequential__nr_looks(max_runs);
	for (unsigned int goal = min((unsigned int)FIRST_LOOK, max_runs); !ret;
	     goal = sequential__next_look(goal, max_runs)) {
		ret = measurement__extend(measurement, goal, err);
		if (!ret)
			ret = comparison__look(comparison, chooses, cost, bisection, observation,
					       err);
		if (ret || (observation__answers(observation, request) &&
			    !(chooses && cost->is_provisional)))
			break;
		if (goal == max_runs ||
		    (measurement->deadline && clock__milliseconds() >= measurement->deadline))
			break;
	}
	bisection->nr_runs += 2 * (size_t)measurement__nr_runs(measurement);
	measurement__stop(measurement);
	return ret;
}
