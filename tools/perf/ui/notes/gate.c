// SPDX-License-Identifier: GPL-2.0
#include "ui/notes/gate.h"

#include <math.h>

enum { MOST_RUNS_ADVISED = 1000, MOST_DECIMALS = 12 };

static const char *const subject_names[NR_GATE_SUBJECTS] = {
	[SUBJECT_TOTAL] = "the total",
	[SUBJECT_FILTERED_TOTAL] = "the total that passes the filters",
	[SUBJECT_ROW] = "each row",
	[SUBJECT_UNPAIRED_CODE] = "the sum of the rows that only one side has",
	[SUBJECT_CPU_TIME] = "the CPU time",
	[SUBJECT_SYSTEM_TIME] = "the system time",
	[SUBJECT_WALL_TIME] = "the wall time",
};

/* So that a growth just above the limit does not read as the limit itself. */
static int decimals_to_show(double excess)
{
	return (int)fmin(fmax(ceil(-log10(excess)), 1), MOST_DECIMALS);
}

/* The caller frees what each of these functions returns. */
char *suspect__name(const struct suspect *suspect, const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist names = { 0 };

	for (size_t i = result->sort.len; suspect->row && i--;)
		strlist__add(&names, names__get(result->names, suspect->row->key->names[i])->text);
	if (!suspect->row)
		strlist__add(&names, subject_names[suspect->subject]);

	AUTO_FREE char *name = strlist__join(&names, " in ");
	bool names_event = result->tables.len > 1 && suspect->subject < SUBJECT_CPU_TIME;
	AUTO_FREE char *event = names_event ? xasprintf(" (%s)", suspect->table->name) : NULL;
	const char *scope = suspect->is_net ? ", apart from the cost that only moved," : "";

	if (suspect->subject == SUBJECT_UNPAIRED_CODE)
		scope = ", with the other rows that only one side has,";
	return xasprintf("%s%s%s", name, event ?: "", scope);
}

static char *suspect__growth(const struct suspect *suspect, const struct result *result)
{
	bool has_failed = suspect->outcome == GATE_FAILED;
	const char *verb = has_failed ? "grew by at least" : "may have grown by as much as";
	double growth = has_failed ? suspect->change.least_growth : suspect->change.most_growth;
	const char *base = suspect->subject == SUBJECT_WALL_TIME ? "wall time" :
			   suspect->subject >= SUBJECT_CPU_TIME	 ? "CPU time" :
								   "total";

	if (suspect->change.is_certain && !suspect->may_be_more)
		verb = "grew by";
	if (!suspect->base)
		return xasprintf("%s cost nothing in the baseline, and costs something now",
				 has_failed ? "clearly" : "perhaps by chance");

	double percent = 100 * growth / suspect->base, limit = result->opts->change.fail_above;

	return xasprintf("%s %.*f%% of the baseline's %s, and the limit is %g%%", verb,
			 suspect->change.is_certain ? decimals_to_show(percent - limit) : 1,
			 percent, base, limit);
}

static char *suspect__advice(const struct suspect *suspect)
{
	const struct design *design = &suspect->contrast->noise->design;
	bool is_estimate =
		suspect->runs_needed < MOST_RUNS_ADVISED && design__measures_noise(design);
	bool may_interleave =
		suspect->contrast->timing.is_known && !suspect->contrast->conditions.interleaved;

	if (suspect->outcome != GATE_UNDECIDED)
		return xstrdup("");
	if (isinf(suspect->runs_needed) && design->drift_variance >= design->scaling_variance)
		return xstrdup(
			". The machine may have drifted by that much between the sides, so more runs will not tell: record both sides in alternation, as 'perfdelta run' does");
	if (isinf(suspect->runs_needed) && design->scaling_variance)
		return xstrdup(
			". Missed samples or different sampling rates could explain that much, so more runs will not tell: record both sides at one rate, low enough to miss no samples");
	return xasprintf(". It would take %s %.0f runs a side to tell%s",
			 is_estimate ? "about" : "at least",
			 fmin(suspect->runs_needed, MOST_RUNS_ADVISED),
			 may_interleave ? ", or far fewer with 'perfdelta run --interleave'" : "");
}

static char *suspect__describe(const struct suspect *worst, const struct result *result)
{
	if (worst->outcome == GATE_PASSED)
		return xasprintf("nothing grew by more than %g%% of the baseline's total",
				 result->opts->change.fail_above);

	AUTO_FREE char *name = suspect__name(worst, result);
	AUTO_FREE char *growth = suspect__growth(worst, result);
	AUTO_FREE char *advice = suspect__advice(worst);

	return xasprintf("%s %s%s", name, growth, advice);
}

const char *gate_outcome__name(enum gate_outcome outcome)
{
	static const char *const names[] = { "passed", "undecided", "failed", "refused" };

	return names[outcome];
}

char *result__gate_reason(const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist judged = { 0 };
	const struct gate *gate = result->gate;

	if (gate->worst.outcome == GATE_REFUSED)
		return xstrdup(gate->obstacle.message);
	for (enum gate_subject subject = 0; subject < NR_GATE_SUBJECTS; subject++)
		if (gate->nr_judged[subject])
			strlist__add(&judged, subject_names[subject]);

	AUTO_FREE char *description = suspect__describe(&gate->worst, result);
	AUTO_FREE char *list = strlist__enumerate(&judged);

	if (gate->skips_events)
		return xasprintf(
			"%s. The gate checked %s, in the event %s alone (--event chooses another)",
			description, list, gate->worst.table->name);
	return xasprintf("%s. The gate checked %s", description, list);
}

double gate__runs_advised(const struct gate *gate)
{
	return isinf(gate->worst.runs_needed) ? 0 :
						fmin(gate->worst.runs_needed, MOST_RUNS_ADVISED);
}
