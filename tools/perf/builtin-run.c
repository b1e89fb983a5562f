// SPDX-License-Identifier: GPL-2.0
#include "builtin.h"
#include "cli/args/change-args.h"
#include "cli/args/compare-args.h"
#include "cli/args/key-args.h"
#include "cli/args/record-args.h"
#include "cli/args/stack-args.h"
#include "cli/args/symbol-args.h"
#include "cli/message.h"
#include "cli/stopping.h"

enum { DEFAULT_RUNS = 5 };

struct run {
	struct record_args record; /* First, so that ANALYSIS_PART() holds for this too. */
	struct strlist commands;
	const char *revisions;
	unsigned int nr_runs; /* These two are 0 unless they were given. */
	double precision;
	struct checkouts checkouts;
};

static const struct option_def options[] = {
	OPT_STRING(0, "revs", "OLD..NEW", struct run, revisions,
		   "--build both, and run one command in each"),
	OPT(0, "runs", "N", record_args__set_count, OPT_FIELD(struct run, nr_runs, unsigned int),
	    "recordings a side (default: 5, or until the gate is decided)"),
	OPT(0, "precision", "PERCENT", record_args__set_positive,
	    OPT_FIELD(struct run, precision, double),
	    "run until the total's change is known this well"),
	OPT_STRING(0, "keep", "DIR", struct run, record.experiment.keep,
		   "leave the recordings in DIR"),
};

static const struct option_group run_options = OPTION_GROUP("Runs", options);

static const struct option_part parts[] = {
	{ .group = &run_options },
	{ .group = &record_options },
	ANALYSIS_PART(compare_options, compare),
	ANALYSIS_PART(compare_column_options, output.ui.columns),
	ANALYSIS_PART(change_options, compare.change),
	ANALYSIS_PART(key_options, compare),
	ANALYSIS_PART(stack_options, compare),
	ANALYSIS_PART(symbol_options, symbols),
	ANALYSIS_PART(output_options, output),
};

static void run__exit(struct run *run)
{
	record_args__exit(&run->record);
	strlist__exit(&run->commands);
	checkouts__exit(&run->checkouts);
}

/* Whether an option has a value for each run, which fixes their number. */
static bool analysis__counts_runs(const struct analysis *analysis)
{
	const struct symbol_args *symbols = &analysis->symbols;

	return analysis->compare.change.work.len > 2 || symbols->symfs.len > 2 ||
	       symbols->kallsyms.len > 2 || symbols->vmlinux.len > 2;
}

static bool run__is_sequential(const struct run *run)
{
	return !run->nr_runs && !analysis__counts_runs(&run->record.analysis) &&
	       (run->precision || run->record.analysis.compare.change.has_gate);
}

static int run__check_limits(const struct run *run, struct error *err)
{
	if (run->nr_runs && (run->record.max_runs || run->precision))
		return error__set(err, -EINVAL, "--runs fixes the number of runs, so leave out %s",
				  run->record.max_runs ? "--max-runs" : "--precision");
	if (analysis__counts_runs(&run->record.analysis) &&
	    (run->record.max_runs || run->precision || run->record.max_time))
		return error__set(
			err, -EINVAL,
			"the number of runs is not known in advance, so give --work, --symfs, --kallsyms and --vmlinux for each side, not for each run");
	if (run->record.max_runs && !run__is_sequential(run))
		return error__set(
			err, -EINVAL,
			"--max-runs limits the runs of --fail-above or --precision; give one of them, or use --runs");
	return 0;
}

static int run__check(const struct run *run, struct error *err)
{
	if (!run->revisions != !run->record.build)
		return error__set(
			err, -EINVAL,
			"--revs and --build go together: perfdelta run --revs OLD..NEW --build make './app ARG'");
	if (run->revisions && run->commands.len != 1)
		return error__set(err, -EINVAL, "with --revs, give one command, in quotes");
	if (!run->revisions && run->commands.len != 2)
		return error__set(
			err, -EINVAL,
			"give two commands, each in quotes: perfdelta run './old ARG' './new ARG'");
	if (run->record.prepare.len > 2)
		return error__set(err, -EINVAL,
				  "give --prepare once for both commands, or once for each");
	if (run->record.experiment.interleave && run->record.prepare.len == 2 && !run->revisions &&
	    !strcmp(run->commands.items[0], run->commands.items[1]) &&
	    strcmp(run->record.prepare.items[0], run->record.prepare.items[1]) != 0)
		return error__set(
			err, -EINVAL,
			"with --interleave, both --prepare commands run before both commands start, so both would run the same thing. Give each side its own files, or leave out --interleave");
	if (run->record.experiment.interleave &&
	    run->record.analysis.compare.change.fail_on & FAIL_ON_WALL)
		return error__set(
			err, -EINVAL,
			"--fail-on wall cannot rule out waiting in interleaved runs, since a sleep also passes during the other command's turn. Leave out --interleave");
	return record_args__check(&run->record, err) ?: run__check_limits(run, err);
}

static void run__plan(struct run *run)
{
	if (run__is_sequential(run))
		run->record.experiment.max_runs = run->record.max_runs ?: DEFAULT_MAX_RUNS;
	else
		run->record.experiment.max_runs = run->nr_runs ?: DEFAULT_RUNS;
	record_args__plan(&run->record, *run->commands.items, *vector__last(&run->commands));
}

static int run__build_revisions(struct run *run, struct error *err)
{
	struct commit ends[2];
	int ret = record_args__open_checkouts(&run->record, &run->checkouts, err);

	ret = ret ?: repository__parse_range(&run->checkouts.repository, run->revisions, ends, err);
	for (int side = 0; !ret && side < 2; side++)
		ret = checkouts__get(&run->checkouts, &ends[side],
				     &run->record.experiment.sides[side].folder, err);
	return ret;
}

static int run__record(const struct run *run, struct measurement *measurement, struct error *err)
{
	unsigned int wanted = run->record.experiment.max_runs;

	if (run->precision && !compare_opts__judges(&run->record.analysis.compare))
		return error__set(err, -EINVAL, "--precision works only with -c change");
	measurement->deadline = record_args__deadline(&run->record);

	int ret = measurement__start(measurement, err);

	if (run__is_sequential(run))
		return ret ?: measurement__run_until_decided(measurement, run->precision, err);
	ret = ret ?: measurement__extend(measurement, wanted, err);
	if (!ret && measurement__nr_runs(measurement) < wanted &&
	    !run->record.analysis.output.ui.quiet) {
		AUTO_FREE char *text =
			xasprintf("--max-time ended the comparison after %u of %u runs a side",
				  measurement__nr_runs(measurement), wanted);

		print_diagnostic("warning: ", text);
	}
	return ret;
}

static int cmd_run(struct invocation *invocation, struct error *err)
{
	CLEANUP(run__exit) struct run run = { .record = DEFAULT_RECORD_ARGS };
	CLEANUP(measurement__exit)
	struct measurement measurement = { .analysis = &run.record.analysis,
					   .opts = &run.record.experiment };
	int ret = invocation__parse(invocation, &run, &run.commands, err) ?: run__check(&run, err);

	if (ret)
		return ret;
	run__plan(&run);
	measurement__name_inputs(&measurement, run.record.experiment.max_runs);
	ret = analysis__prepare(&run.record.analysis, err);
	if (!ret && run.revisions)
		ret = run__build_revisions(&run, err);
	ret = ret ?: run__record(&run, &measurement, err);
	return ret ?: measurement__present(&measurement, err);
}

const struct command run_command = {
	.name = "run",
	.summary = "Record two commands several times, and say what changed",
	.options = OPTIONS("perfdelta run", "'OLD COMMAND' 'NEW COMMAND'", parts),
	.run = cmd_run,
};
