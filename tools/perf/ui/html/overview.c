// SPDX-License-Identifier: GPL-2.0
#include "ui/html/overview.h"

#include "ui/flame/flame.h"
#include "ui/notes/findings.h"
#include "ui/notes/gate.h"
#include "ui/notes/next-step.h"

const struct table *result__leading_table(const struct result *result)
{
	const struct table *first = NULL;

	if (result->findings && result->findings->table)
		return result->findings->table;
	vector__for_each(&result->tables, table) {
		if (!table->dummy && table->rows.len)
			return table;
		if (!table->dummy && !first)
			first = table;
	}
	return first;
}

/* NULL if the sides' totals cannot be compared. The caller frees it. */
static char *measure__describe_total(const struct measure *measure)
{
	const struct table *table = measure->table;
	struct unit unit = hists__unit(table->hists);
	double costs[2];

	if (!table__has_same_unit(table, measure->side))
		return NULL;
	if (measure->kind == MEASURE_JUDGED_COSTS)
		return unit__describe_change(unit, &table->contrasts[measure->side].total);
	for (size_t i = 0; i < ARRAY_SIZE(costs); i++) {
		const struct hists *hists = &table->hists[i ? measure->side : 0];

		costs[i] =
			(double)hists->total.all.period / (double)(hists__count_runs(hists) ?: 1);
	}

	AUTO_FREE char *new = unit__quantity(unit, costs[1]);

	if (!measure->side || !costs[0])
		return steal(new);
	return xasprintf("from %s to %s, %+.1f%%", unit__amount(unit, costs[0]).text, new,
			 100 * (costs[1] / costs[0] - 1));
}

static char *result__describe_gate(const struct result *result, const char *total)
{
	const struct suspect *worst = &result->gate->worst;
	struct unit time = { "nanoseconds", 0 };

	if (worst->outcome == GATE_REFUSED)
		return NULL;
	if (worst->outcome == GATE_PASSED)
		return total ? xasprintf("the total went %s", total) : NULL;

	AUTO_FREE char *name = suspect__name(worst, result);
	AUTO_FREE char *figures = unit__describe_change(
		worst->subject >= SUBJECT_CPU_TIME ? time : hists__unit(worst->table->hists),
		&worst->change);

	return xasprintf("%s went %s", name, figures);
}

static void overview__advise(struct overview *overview, const char *advice, const char *command)
{
	vector__push(&overview->steps, { xstrdup(advice), xstrdup(command ?: "") });
}

/* The row whose own cost moved furthest in the direction of @sign. In a report, the largest. */
static void overview__add_extreme(struct overview *overview, const struct measure *measure,
				  const char *lead, int sign)
{
	const struct result *result = measure->result;
	CLEANUP(strlist__exit) struct strlist names = { 0 };
	const struct row *extreme = NULL;
	double furthest = 0;

	vector__for_each(&measure->table->rows, row) {
		double old = measure->side ? measure__cost(measure, *row, 0, false) : 0;
		double distance = sign * (measure__cost(measure, *row, measure->side, false) - old);

		if (distance > furthest) {
			furthest = distance;
			extreme = *row;
		}
	}
	if (!extreme)
		return;
	for (size_t i = result->sort.len; i--;)
		if (*names__get(result->names, extreme->key->names[i])->text)
			strlist__add(&names,
				     names__get(result->names, extreme->key->names[i])->text);

	AUTO_FREE char *name = strlist__join(&names, " in ");
	AUTO_FREE char *figures = measure__describe(measure, extreme, false);

	strlist__printf(&overview->changes, "%s %s: %s.", lead, name, figures);
}

static void overview__add_report(struct overview *overview, const struct measure *measure)
{
	overview__add_extreme(overview, measure, "The most is spent in", 1);
	overview__advise(overview, "To see a function's cost line by line, type:",
			 "perfdelta annotate FUNCTION RECORDING");
}

static void overview__add_unjudged(struct overview *overview, const struct measure *measure)
{
	/* A share can grow while the cost falls, so what got slower is told by cost. */
	struct measure by_cost = *measure;

	if (table__has_same_unit(measure->table, measure->side))
		by_cost.kind = MEASURE_COSTS;
	overview__add_extreme(overview, &by_cost, "The largest increase is in", 1);
	overview__add_extreme(overview, &by_cost, "The largest decrease is in", -1);
	if (table__is_exact(measure->table, measure->result->nr_sides)) {
		overview__advise(
			overview,
			"To see the counts themselves, and which functions explain them, type:",
			"perfdelta diff -c change OLD NEW");
		return;
	}
	overview__advise(overview, "These differences may be noise. To see which are clear, type:",
			 "perfdelta diff -c change OLD NEW");
	overview__advise(overview, "Several runs of each version tell more. To record them, type:",
			 "perfdelta run 'OLD COMMAND' 'NEW COMMAND'");
}

static bool measure__has_regression(const struct measure *measure)
{
	vector__for_each(&measure->table->rows, row)
		if (change__is_regression(row__change(*row, measure->side)))
			return true;
	return change__is_regression(&measure->table->contrasts[measure->side].total);
}

static void overview__advise_on_finding(struct overview *overview, const struct result *result,
					const struct ui_opts *opts)
{
	const struct name *name = names__get(result->names, result->findings->list.items->symbol);
	AUTO_FREE char *start = xasprintf("Start with %s, the largest regression.", name->text);
	CLEANUP(strlist__exit) struct strlist lines = { 0 };

	overview__advise(overview, start, NULL);
	result__describe_next_step(result, opts, &lines);
	if (lines.len)
		overview__advise(overview, lines.items[0],
				 lines.items[1] + strspn(lines.items[1], " "));
}

static void overview__add_findings(struct overview *overview, const struct measure *measure,
				   const struct ui_opts *opts)
{
	const struct result *result = measure->result;
	const struct findings *findings = result->findings;
	const struct finding *first = findings && findings->list.len ? findings->list.items : NULL;

	result__describe_findings(result, &overview->changes);
	if (!first)
		strlist__add(&overview->changes, "No clear change was traced to a function.");
	if (measure->table->contrasts[measure->side].has_intervals)
		overview->note =
			"Square brackets give the range in which the true change lies, with 95% confidence.";
	if (first && first->kind != FINDING_MOVED && first->weight > 0) {
		overview__advise_on_finding(overview, result, opts);
	} else if (measure__has_regression(measure)) {
		overview__advise(overview,
				 "Start with the rows that grew most, in the table below.", NULL);
	} else {
		overview__advise(overview, "Nothing clearly costs more in this event.", NULL);
		if (!table__is_exact(measure->table, result->nr_sides))
			overview__advise(overview,
					 "More or longer runs may still show a small change.",
					 NULL);
		return;
	}
	overview__advise(overview, "To find the commit that did it, type:",
			 "perfdelta bisect GOOD..BAD --build 'BUILD COMMAND' 'COMMAND'");
}

static void overview__add_total(struct overview *overview, const struct measure *measure,
				const char *total)
{
	const struct table *table = measure->table;
	const char *verdict = "";

	if (measure->kind == MEASURE_JUDGED_COSTS)
		verdict = change__is_clear(&table->contrasts[measure->side].total) ?
				  " That is a clear change." :
				  " That is no clear change.";
	strlist__printf(&overview->changes, "The total of %s%s %s %s.%s", table->name,
			measure->result->opts->change.work.len ? " for a unit of work" : "",
			measure->side ? "went" : "is", total, verdict);
}

struct overview result__overview(const struct result *result, const struct ui_opts *opts)
{
	const struct table *table = result__leading_table(result);
	bool has_findings = result->findings && result->findings->table;
	size_t side = has_findings ? result->findings->side : result->nr_sides > 1;
	struct overview overview = { .inputs = flame__inputs(result, side) };

	if (!table || !table->hists[side].runs.len) {
		strlist__add(&overview.changes,
			     table ? "The sides did not record the same first event." :
				     "The inputs have no events.");
		return overview;
	}

	struct measure measure = measure__init(result, table, side);
	AUTO_FREE char *total = measure__describe_total(&measure);

	if (result->gate)
		overview.gate_figures = result__describe_gate(result, total);
	if (result->nr_sides > 2)
		strlist__printf(&overview.changes,
				"This is about %s. The table has the other sides too.",
				overview.inputs);
	if (total)
		overview__add_total(&overview, &measure, total);
	else
		strlist__add(
			&overview.changes,
			"The sides count in different units, so only their shares can be compared.");
	if (!side)
		overview__add_report(&overview, &measure);
	else if (measure.kind == MEASURE_JUDGED_COSTS)
		overview__add_findings(&overview, &measure, opts);
	else
		overview__add_unjudged(&overview, &measure);
	return overview;
}

void overview__exit(struct overview *overview)
{
	free(overview->gate_figures);
	strlist__exit(&overview->changes);
	vector__for_each(&overview->steps, step) {
		free(step->advice);
		free(step->command);
	}
	vector__exit(&overview->steps);
	free(overview->inputs);
}
