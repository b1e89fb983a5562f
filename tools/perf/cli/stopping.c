// SPDX-License-Identifier: GPL-2.0
#include "cli/stopping.h"

#include <math.h>

#include "cli/message.h"
#include "compare/gate.h"
#include "lib/clock.h"
#include "stats/sequential.h"
#include "ui/notes/gate.h"

/* What the runs so far say. */
struct look {
	struct change total; /* Of the first event. */
	double half_width; /* In percent. NAN if there is no interval. */
	bool gate_is_open; /* It is undecided, and more runs may decide it. */
	bool is_imprecise;
};

static struct look look__of(const struct result *result, double precision)
{
	const struct suspect *worst = result->gate ? &result->gate->worst : NULL;
	struct look look = { .half_width = NAN };

	vector__for_each(&result->tables, table) {
		if (table->dummy)
			continue;
		look.total = *contrast__total(&table->contrasts[1], result);
		look.half_width = 100 * (look.total.high - look.total.low) / 2;
		break;
	}
	if (worst && worst->outcome == GATE_REFUSED)
		return look;
	look.gate_is_open = worst && worst->outcome == GATE_UNDECIDED && !isinf(worst->runs_needed);
	look.is_imprecise = precision && !(look.half_width <= precision);
	return look;
}

static void look__print(const struct look *look, const struct result *result, unsigned int nr_runs)
{
	const struct change *total = &look->total;

	fprintf(stderr, "After %u run%s a side: ", nr_runs, nr_runs == 1 ? "" : "s");
	if (isfinite(look->half_width))
		fprintf(stderr, "total %+.1f%% (%+.1f%% to %+.1f%%)", 100 * total->change,
			100 * total->low, 100 * total->high);
	else
		fputs("too few runs or samples to estimate the total's change", stderr);
	if (result->gate)
		fprintf(stderr, ", gate %s", gate_outcome__name(result->gate->worst.outcome));
	fputc('\n', stderr);
}

static void look__explain_limit(const struct look *look, const char *limit, unsigned int nr_runs,
				double precision)
{
	struct error text;

	error__printf(&text, "%s ended the comparison after %u run%s a side, before ", limit,
		      nr_runs, nr_runs == 1 ? "" : "s");
	if (look->gate_is_open)
		error__append(&text, "the gate was decided%s", look->is_imprecise ? " and " : "");
	if (look->is_imprecise)
		error__append(&text, "the total was known to within %g%%", precision);
	if (look->is_imprecise && isfinite(look->half_width))
		error__append(&text, "; it is known to within %.2g%%", look->half_width);
	print_diagnostic("warning: ", text.message);
}

/* The option whose limit is reached, or NULL. */
static const char *measurement__limit(const struct measurement *measurement)
{
	if (measurement__nr_runs(measurement) >= measurement->opts->max_runs)
		return "--max-runs";
	if (measurement->deadline && clock__milliseconds() >= measurement->deadline)
		return "--max-time";
	return NULL;
}

/* A look that the deadline brings forward is the last, so there are never more than planned. */
int measurement__run_until_decided(struct measurement *measurement, double precision,
				   struct error *err)
{
	unsigned int max_runs = measurement->opts->max_runs;
	struct analysis *analysis = measurement->analysis;

	analysis->compare.change.nr_looks = sequential__nr_looks(max_runs);
	for (unsigned int goal = min((unsigned int)FIRST_LOOK, max_runs);;
	     goal = sequential__next_look(goal, max_runs)) {
		int failure = measurement__extend(measurement, goal, err);

		if (failure)
			return failure;

		SCOPED(result) result = measurement__result(measurement, err);

		if (!result)
			return -EINVAL;

		unsigned int nr_runs = measurement__nr_runs(measurement);
		struct look look = look__of(result, precision);
		const char *limit = measurement__limit(measurement);

		if (measurement->opts->progress)
			look__print(&look, result, nr_runs);
		if (!look.gate_is_open && !look.is_imprecise)
			return 0;
		if (limit && !analysis->output.ui.quiet)
			look__explain_limit(&look, limit, nr_runs, precision);
		if (limit)
			return 0;
	}
}
