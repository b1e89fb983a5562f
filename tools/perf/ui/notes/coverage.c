// SPDX-License-Identifier: GPL-2.0
#include "ui/notes/coverage.h"

#include <math.h>

#include "table/amount.h"

/* Start-up and the sampling itself can make up a smaller difference in how busy the CPU was. */
#define NOTABLE_BUSY_RATIO 1.15
/* A smaller share of the CPU time goes without samples in any recording. */
#define NOTABLE_UNSAMPLED 0.1
/* So do this many nanoseconds: the start of a process, and the last period of each thread. */
#define ALWAYS_UNSAMPLED 5e6
/* Less than this would be printed as 0%. */
#define NOTABLE_DRIFT 0.005
/* A smaller share of missed cost does not show in figures of three digits. */
#define NOTABLE_MISSED 0.001

static const char *const side_names[] = { "old", "new" };
static const struct unit time_unit = { "nanoseconds", 0 };

/* Adds "1.1% of the new cost (samples were lost)", if that side missed any. */
static void event_coverage__describe_missed(const struct event_coverage *coverage, int side,
					    struct strlist *sides)
{
	double missed = event_coverage__missed(coverage), whole = coverage->sampled + missed;
	CLEANUP(strlist__exit) struct strlist causes = { 0 };

	if (coverage->lost)
		strlist__add(&causes, "samples were lost");
	if (coverage->throttled)
		strlist__add(&causes, "the kernel throttled the sampling");
	if (coverage->multiplexed)
		strlist__add(&causes, "another event had the counter");

	AUTO_FREE char *list = strlist__join(&causes, ", and ");

	if (missed > NOTABLE_MISSED * whole)
		strlist__printf(sides, "%.2g%% of the %s cost (%s)", fmin(100 * missed / whole, 99),
				side_names[side], list);
}

static void note_missed_cost(const struct note_writer *writer)
{
	CLEANUP(strlist__exit) struct strlist sides = { 0 };

	for (int side = OLD; side <= NEW; side++)
		event_coverage__describe_missed(&writer->contrast->conditions.sides[side], side,
						&sides);

	AUTO_FREE char *list = strlist__join(&sides, " and ");

	if (sides.len)
		note(writer, "Scaled up",
		     "the recordings missed %s. The figures make up for that, and the intervals are wider",
		     list);
}

static void note_summed_runs(const struct note_writer *writer)
{
	vector__for_each(&writer->contrast->runs, own) {
		const struct profile *profile = own->run->profile;

		if (run_coverage__nr_runs(&profile->coverage) == 1)
			continue;
		note(writer, "Summed",
		     "%s is the sum of %u runs. Such an input counts as one run of their average cost",
		     profile->path, profile->coverage.nr_summed);
		return;
	}
}

static void note_conditions(const struct note_writer *writer)
{
	const struct conditions *conditions = &writer->contrast->conditions;
	const struct noise *noise = writer->contrast->noise;
	double drift = expm1(noise->drift);

	if (conditions->interleaved)
		note(writer, "Interleaved",
		     "the two commands ran in short turns. A sleep also passes during the other command's turn, so waiting may be longer than it shows here");
	if (noise->design.nr_looks > 1)
		note(writer, "Early stopping",
		     "the runs could have ended at any of %u checks, so the intervals are wider than for a fixed number of --runs",
		     noise->design.nr_looks);
	if (conditions->sampling_overhead)
		note(writer, "Sampling rate",
		     "%.0f Hz -> %.0f Hz. Faster sampling can itself add %.0f%% to a run, and the intervals allow for that. Record both sides with the same -F",
		     conditions->sides[OLD].rate, conditions->sides[NEW].rate,
		     100 * conditions->sampling_overhead);
	if (drift < NOTABLE_DRIFT || !design__measures_noise(&noise->design))
		return;
	if (conditions->separation.other_host)
		note(writer, "Drift",
		     "the sides were recorded on different hosts, so the intervals allow for machines that differ by %.0f%%",
		     100 * drift);
	else
		note(writer, "Drift",
		     "the sides were recorded %s apart and not in alternation, so the intervals allow for the machine's speed to have changed by %.0f%%. 'perfdelta run' alternates them",
		     seconds__span(conditions->separation.gap).text, 100 * drift);
}

static bool is_notable_cpu_time(double old, double new, const struct run_times *timing)
{
	return old > NOTABLE_UNSAMPLED * timing->cpu.old + ALWAYS_UNSAMPLED ||
	       new > NOTABLE_UNSAMPLED * timing->cpu.new + ALWAYS_UNSAMPLED;
}

static void note_unsampled(const struct note_writer *writer, double old, double new,
			   const char *what)
{
	if (is_notable_cpu_time(old, new, &writer->contrast->timing))
		note(writer, "Not sampled", "%s -> %s of %s",
		     unit__amount(time_unit, fmax(old, 0)).text,
		     unit__amount(time_unit, fmax(new, 0)).text, what);
}

static void note_unsampled_cpu_time(const struct note_writer *writer)
{
	const struct run_times *timing = &writer->contrast->timing;
	const struct change *sampled = &writer->contrast->sampled, *expected = &timing->cpu;
	const struct hists *hists = writer->table->hists;

	if (writer->table->excludes == EXCLUDES_KERNEL) {
		note_unsampled(writer, timing->system.old, timing->system.new,
			       "system time, since the recordings leave out the kernel");
		expected = &timing->user;
	} else if (writer->table->excludes == EXCLUDES_USER) {
		note_unsampled(writer, timing->user.old, timing->user.new,
			       "user time, since the recordings leave out user code");
		expected = &timing->system;
	}
	if (!strcmp(hists->unit, time_unit.name))
		note_unsampled(
			writer, expected->old - sampled->old, expected->new - sampled->new,
			"CPU time that has no row, such as that of threads that end before their first sample");
}

static bool result__has_waits(const struct result *result)
{
	vector__for_each(&result->tables, table)
		if (!table->dummy && table->hists->derived)
			return true;
	return false;
}

static void note_waiting(const struct note_writer *writer)
{
	const struct contrast *contrast = writer->contrast;
	struct change busy = contrast__judge_utilization(contrast);
	struct unit unit =
		contrast->timing.is_known ? time_unit : hists__unit(writer->table->hists);
	/* With single runs there is no verdict to go by, but a share of time hardly drifts. */
	bool is_clear =
		change__is_clear(&busy) || !design__measures_noise(&contrast->noise->design);
	double scale = pow(10, unit.decimals), old = busy.old / scale, new = busy.new / scale;
	const char *cause = "is waiting or work in parallel";

	if (!is_clear || !(old > 0 && new > 0) || fabs(log(new / old)) < log(NOTABLE_BUSY_RATIO))
		return;
	if (!contrast->timing.is_known)
		cause = writer->table->excludes & EXCLUDES_KERNEL ?
				"may be time in the kernel or waiting" :
				"may be waiting";

	AUTO_FREE char *shares =
		!strcmp(unit.name, time_unit.name) ?
			xasprintf("%.0f%% -> %.0f%% of the elapsed time", 100 * old, 100 * new) :
			xasprintf("%.2f -> %.2f cycles per ns of elapsed time", old, new);

	note(writer, "CPU busy", "%s. The difference %s, which these samples cannot show", shares,
	     cause);
}

void note_coverage(const struct note_writer *writer)
{
	const struct contrast *contrast = writer->contrast;
	const struct table *table = writer->table;

	if (table->hists->ignored_levels)
		note(writer, "Left out", "%s, since not every input sampled it",
		     table->excludes & EXCLUDES_KERNEL ? "the kernel" : "user code");
	note_missed_cost(writer);
	note_summed_runs(writer);
	note_conditions(writer);
	if (!table__has_same_unit(table, contrast->side) || !hists__measures_time(table->hists) ||
	    table->hists->derived || contrast__is_exact(contrast))
		return;
	if (contrast->timing.is_known)
		note_unsampled_cpu_time(writer);
	if (!result__has_waits(writer->result))
		note_waiting(writer);
}
