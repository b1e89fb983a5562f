// SPDX-License-Identifier: GPL-2.0
#include "compare/gate-obstacle.h"

#include <math.h>

#include "profile/builder.h"
#include "profile/merge.h"
#include "table/changes.h"

/* A run with less than this share of the baseline's cost is taken to have ended early. */
#define LEAST_WORK 0.05
/* What is left of a recording that missed twenty times as much says little about the rest. */
#define LEAST_SAMPLED 0.05
/* Below this many samples in a run of the baseline, chance alone can make a run that small. */
#define LEAST_SAMPLES 40

static int result_input__check(const struct result_input *input, const struct result *result,
			       struct error *err)
{
	const struct profile *profile = input->profile;

	if (!profile->complete)
		return error__set(err, -EINVAL, "%s is incomplete. Record it again", profile->path);
	if (profile__is_uncounted_sum(profile))
		return error__set(
			err, -EINVAL,
			"%s is a sum of an unknown number of runs. Store it again with 'perfdelta convert --runs N'",
			profile->path);
	/* A command that only waits has no samples, and is judged by its times. */
	if (!profile->samples.len && !profile->coverage.times.wall)
		return error__set(
			err, -EINVAL,
			"%s has no samples. Check that the program ran, or record for longer",
			profile->path);
	for (size_t i = 0; i < profile->events.len; i++) {
		const struct profile_event *event = &profile->events.items[i];

		if (!event->dummy &&
		    event->coverage.sampled <
			    LEAST_SAMPLED * event_coverage__missed(&event->coverage))
			return error__set(
				err, -EINVAL,
				"%s missed nearly all of its samples of '%s'. Record it again at a lower rate (-F), or with larger buffers (-m)",
				profile->path, profile__string(profile, event->name));
		if (!event->dummy && !event->derived && !input->hists[i])
			return error__set(
				err, -EINVAL,
				"%s has the event '%s', and another input does not. Record all with the same -e, or choose one with --event",
				profile->path, profile__string(profile, event->name));
	}
	return 0;
}

static int table__check_events(const struct table *table, const struct result *result,
			       struct error *err)
{
	AUTO_FREE size_t *nr_seen = xcalloc(result->nr_sides, sizeof(*nr_seen));

	vector__for_each(&result->inputs, input) {
		const struct hists *hists = &table->hists[input->side];
		size_t run = nr_seen[input->side]++;

		if (run == hists->runs.len || hists->runs.items[run].profile != input->profile)
			return error__set(
				err, -EINVAL,
				"%s lacks the event '%s'. Record all with the same -e, or choose one with --event",
				input->profile->path, table->name);
		if (!table__has_same_unit(table, input->side))
			return error__set(
				err, -EINVAL,
				"the sides do not both count '%s' in %s. Record them with the same -e",
				table->name, table->unit);
	}
	if (table->exclusions_differ && table->excludes == (EXCLUDES_USER | EXCLUDES_KERNEL))
		return error__set(
			err, -EINVAL,
			"'%s' was recorded in user code for one input and in the kernel for another. Record all with the same :u or :k",
			table->name);
	if (table->exclusions_differ && !table->hists->ignored_levels)
		return error__set(
			err, -EINVAL,
			"some inputs count '%s' in both user and kernel code, and others in only one of them. Use -c change, which compares what all of them sampled",
			table->name);
	return 0;
}

/* Far fewer page faults or allocations may well be an improvement. */
static bool table__measures_work(const struct table *table)
{
	return hists__measures_time(table->hists) || !strcmp(table->unit, "instructions") ||
	       !strcmp(table->unit, "samples") || !strcmp(table->unit, PLAIN_COUNTS);
}

static int contrast__check_work(const struct contrast *contrast, const struct table *table,
				struct error *err)
{
	const struct hists *old = table->hists;

	if (!old->exact && old->total.all.samples < LEAST_SAMPLES * old->runs.len)
		return 0;
	for (size_t i = 0; i < contrast->runs.len; i++) {
		const struct contrast_run *own = &contrast->runs.items[i];
		const struct run_coverage *coverage = &own->run->profile->coverage;
		double share = (double)own->run->total.all.period / contrast->divisors[i] /
			       contrast->total.old;
		double wall =
			(double)coverage->times.wall / own->work / run_coverage__nr_runs(coverage);

		/* A program that now waits where it used to spin still takes its time. */
		if (share >= LEAST_WORK ||
		    (contrast->timing.is_known && wall >= contrast->timing.wall.old / 2))
			continue;
		return error__set(
			err, -EINVAL,
			"%s has only %.2g%% of the baseline's '%s', as if it had ended early. Check that it did its work; if it did, record a new baseline",
			own->run->profile->path, 100 * share, table->name);
	}
	return 0;
}

static int result__check_wall_time(const struct result *result, size_t side, struct error *err)
{
	unsigned int fail_on = result->opts->change.fail_on;
	bool is_known = result__timing(result, side), is_interleaved = false;

	vector__for_each(&result->tables, table) {
		is_known |= table__has_wall_clock(table, side);
		is_interleaved |= table->contrasts[side].conditions.interleaved;
	}
	if (fail_on & FAIL_ON_WALL && is_interleaved)
		return error__set(
			err, -EINVAL,
			"--fail-on wall cannot rule out waiting in interleaved runs, since a sleep also passes during the other command's turn. Leave out --interleave");
	if (fail_on == FAIL_ON_WALL && !is_known)
		return error__set(
			err, -EINVAL,
			"--fail-on wall needs wall times. Use 'perfdelta run', or record with --switch-events");
	return 0;
}

static int result__check_subjects(const struct result *result, struct error *err)
{
	const struct change_opts *opts = &result->opts->change;
	bool has_rows = false;

	for (size_t side = 1; side < result->nr_sides; side++)
		if (result__check_wall_time(result, side, err))
			return -EINVAL;
	vector__for_each(&result->tables, table)
		has_rows |= table->rows.len > 0;
	if (!has_rows && (result__is_filtered(result) || opts->inputs_are_filtered))
		return error__set(err, -EINVAL,
				  "no sample passes the filters. Check the names that they give");
	return 0;
}

int gate__check_inputs(const struct result *result, struct error *err)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < result->inputs.len; i++)
		ret = result_input__check(&result->inputs.items[i], result, err);
	vector__for_each(&result->tables, table) {
		if (table->dummy || table->hists->derived)
			continue;
		ret = ret ?: table__check_events(table, result, err);
		for (size_t side = 1; table__measures_work(table) && side < result->nr_sides;
		     side++)
			ret = ret ?: contrast__check_work(&table->contrasts[side], table, err);
	}
	return ret ?: result__check_subjects(result, err);
}
