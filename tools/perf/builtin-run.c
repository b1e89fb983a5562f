// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>
#include <wordexp.h>

#include "builtin.h"
#include "cli/change-args.h"
#include "cli/compare-args.h"
#include "cli/key-args.h"
#include "cli/message.h"
#include "cli/stack-args.h"
#include "cli/stopping.h"
#include "cli/symbol-args.h"
#include "lib/clock.h"
#include "ui/progress.h"

enum { DEFAULT_RUNS = 5, DEFAULT_MAX_RUNS = 40, DEFAULT_WARMUPS = 1 };

struct run {
	struct analysis analysis; /* First, so that ANALYSIS_PART() holds for this too. */
	struct experiment_opts experiment;
	struct strlist commands, prepare;
	unsigned int nr_runs, max_runs; /* These four are 0 unless they were given. */
	double max_time, precision;
	bool frame_pointers;
};

static int set_count(void *field, const struct option_use *use, struct error *err)
{
	int ret = option__set_number(field, use, err);
	unsigned int count = *(unsigned int *)field;

	if (!ret && (!count || count > MAX_RUNS))
		return error__set(err, -EINVAL, "it goes from 1 to %d", MAX_RUNS);
	return ret;
}

static int set_positive(void *field, const struct option_use *use, struct error *err)
{
	char *end;
	double value = strtod(use->value, &end);

	end += *end == '%' && !strcmp(use->def->value_name, "PERCENT");
	if (*end || !(value > 0 && value < 1e9))
		return error__set(err, -EINVAL, "'%s' is not a number above 0", use->value);
	*(double *)field = value;
	return 0;
}

static int add_event(void *field, const struct option_use *use, struct error *err)
{
	strlist__printf(&((struct run *)field)->experiment.sampling.perf_args, "--event=%s",
			use->value);
	return 0;
}

static int add_record_args(void *field, const struct option_use *use, struct error *err)
{
	wordexp_t words;

	if (wordexp(use->value, &words, WRDE_NOCMD))
		return error__set(err, -EINVAL,
				  "cannot split '%s' into words; quote as for the shell",
				  use->value);
	for (size_t i = 0; i < words.we_wordc; i++)
		strlist__add(&((struct run *)field)->experiment.sampling.perf_args,
			     words.we_wordv[i]);
	wordfree(&words);
	return 0;
}

static const char *const stack_methods[] = { "fp", "dwarf", "lbr" };

/* perf record and perf report each have a --call-graph. We do both jobs, so we take both kinds. */
static int set_call_graph(void *field, const struct option_use *use, struct error *err)
{
	struct run *run = field;
	AUTO_FREE char *first = xstrndup(use->value, strcspn(use->value, ","));

	for (size_t i = 0; i < ARRAY_SIZE(stack_methods); i++) {
		if (!strcmp(first, stack_methods[i])) {
			strlist__printf(&run->experiment.sampling.perf_args, "--call-graph=%s",
					use->value);
			return 0;
		}
	}

	int failure = tree_opts__parse(&run->analysis.compare.trees, use->value, err);

	if (failure)
		error__append(err, "; or say how to record stacks, with fp, dwarf or lbr");
	return failure;
}

static void list_call_graph_words(struct strlist *words)
{
	for (size_t i = 0; i < ARRAY_SIZE(stack_methods); i++)
		strlist__add(words, stack_methods[i]);
	tree_words__list(words);
}

static const struct option_def options[] = {
	OPT(0, "runs", "N", set_count, OPT_FIELD(struct run, nr_runs, unsigned int),
	    "recordings a side (default: 5, or until the gate is decided)"),
	OPT(0, "precision", "PERCENT", set_positive, OPT_FIELD(struct run, precision, double),
	    "run until the total's change is known this well"),
	OPT(0, "max-runs", "N", set_count, OPT_FIELD(struct run, max_runs, unsigned int),
	    "give up after so many runs a side (default: 40)"),
	OPT(0, "max-time", "SECONDS", set_positive, OPT_FIELD(struct run, max_time, double),
	    "begin no further runs after this time"),
	OPT_NUMBER(0, "warmup", "N", struct run, experiment.nr_warmups,
		   "unrecorded runs a side, first (default: 1)"),
	OPT_FLAG(0, "interleave", struct run, experiment.interleave,
		 "run both at once, in short turns, for less noise"),
	OPT_CALLBACK('e', "event", "EVENT", add_event,
		     "what perf samples (default: its own choice)"),
	OPT_FLAG('g', NULL, struct run, frame_pointers, "record call stacks by frame pointers"),
	OPT_FLAG(0, "no-stacks", struct run, experiment.sampling.no_stacks,
		 "record no stack dumps"),
	OPT_FLAG(0, "no-waits", struct run, experiment.sampling.no_waits,
		 "do not record when threads wait"),
	OPT_CALLBACK(0, "call-graph", "HOW", set_call_graph,
		     "record stacks by fp, dwarf[,SIZE] or lbr; or show a tree, as in callers,0.5",
		     .implied = "", .list_words = list_call_graph_words),
	OPT_CALLBACK(0, "record-args", "ARGS", add_record_args, "more arguments for perf record"),
	OPT_LIST(0, "prepare", "COMMAND", struct run, prepare,
		 "run this before each run; twice: one a side"),
	OPT_STRING(0, "keep", "DIR", struct run, experiment.keep, "leave the recordings in DIR"),
	OPT_FLAG(0, "show-output", struct run, experiment.show_output,
		 "pass the commands' output to standard error"),
};

static const struct option_group record_options = OPTION_GROUP("Recording", options);

static const struct option_part parts[] = {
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
	analysis__exit(&run->analysis);
	strlist__exit(&run->experiment.sampling.perf_args);
	strlist__exit(&run->commands);
	strlist__exit(&run->prepare);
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
	return !run->nr_runs && !analysis__counts_runs(&run->analysis) &&
	       (run->precision || run->analysis.compare.change.has_gate);
}

static int run__check_limits(const struct run *run, struct error *err)
{
	if (run->experiment.nr_warmups > MAX_RUNS)
		return error__set(err, -EINVAL, "--warmup goes from 0 to %d", MAX_RUNS);
	if (run->nr_runs && (run->max_runs || run->precision))
		return error__set(err, -EINVAL, "--runs fixes the number of runs, so leave out %s",
				  run->max_runs ? "--max-runs" : "--precision");
	if (analysis__counts_runs(&run->analysis) &&
	    (run->max_runs || run->precision || run->max_time))
		return error__set(
			err, -EINVAL,
			"the number of runs is open, so give --work, --symfs, --kallsyms and --vmlinux for each side, not for each run");
	if (run->max_runs && !run__is_sequential(run))
		return error__set(
			err, -EINVAL,
			"--max-runs limits the runs of --fail-above or --precision; give one of them, or use --runs");
	return 0;
}

static int run__check(const struct run *run, struct error *err)
{
	if (run->commands.len != 2)
		return error__set(
			err, -EINVAL,
			"give two commands, each in quotes: perfdelta run './old ARG' './new ARG'");
	if (run->prepare.len > 2)
		return error__set(err, -EINVAL,
				  "give --prepare once for both commands, or once for each");
	if (run->experiment.interleave && run->prepare.len == 2 &&
	    !strcmp(run->commands.items[0], run->commands.items[1]) &&
	    strcmp(run->prepare.items[0], run->prepare.items[1]) != 0)
		return error__set(
			err, -EINVAL,
			"with --interleave, both --prepare commands run before both commands start, so both would run the same thing. Give each side its own files, or leave out --interleave");
	if (run->experiment.interleave && run->analysis.compare.change.fail_on & FAIL_ON_WALL)
		return error__set(
			err, -EINVAL,
			"--fail-on wall cannot rule out waiting in interleaved runs, since a sleep goes on while its process is stopped. Leave out --interleave");
	return run__check_limits(run, err);
}

static void run__plan(struct run *run)
{
	struct experiment_opts *opts = &run->experiment;
	struct ui_opts *ui = &run->analysis.output.ui;

	for (size_t side = 0; side < 2; side++) {
		opts->sides[side].command = run->commands.items[side];
		if (run->prepare.len)
			opts->sides[side].prepare = run->prepare.items[side % run->prepare.len];
	}
	if (run__is_sequential(run))
		opts->max_runs = run->max_runs ?: DEFAULT_MAX_RUNS;
	else
		opts->max_runs = run->nr_runs ?: DEFAULT_RUNS;
	/* First, so that a --call-graph among the user's arguments has the last word. */
	if (run->frame_pointers)
		vector__insert(&opts->sampling.perf_args, 0, xstrdup("-g"));
	opts->sampling.two_at_once = opts->interleave;
	opts->sampling.needs_stacks = compare_opts__asks_for_stacks(&run->analysis.compare, 2) ||
				      ui_opts__needs(ui) & NEED_STACK;
	ui->only_changed_waits = true;
	if (!ui->quiet)
		opts->progress = opts->show_output || !isatty(STDERR_FILENO) ? ui_steps__log :
									       ui_steps__draw;
}

static int run__record(const struct run *run, struct measurement *measurement, struct error *err)
{
	unsigned int wanted = run->experiment.max_runs;

	if (run->precision && !compare_opts__judges(&run->analysis.compare))
		return error__set(err, -EINVAL, "--precision works only with -c change");
	if (run->max_time)
		measurement->deadline = clock__milliseconds() + (uint64_t)(1000 * run->max_time);

	int ret = measurement__start(measurement, err);

	if (run__is_sequential(run))
		return ret ?: measurement__run_until_decided(measurement, run->precision, err);
	ret = ret ?: measurement__extend(measurement, wanted, err);
	if (!ret && measurement__nr_runs(measurement) < wanted && !run->analysis.output.ui.quiet) {
		AUTO_FREE char *text =
			xasprintf("--max-time ended the comparison after %u of %u runs a side",
				  measurement__nr_runs(measurement), wanted);

		print_diagnostic("warning: ", text);
	}
	return ret;
}

static int cmd_run(struct invocation *invocation, struct error *err)
{
	CLEANUP(run__exit) struct run run = { .experiment.nr_warmups = DEFAULT_WARMUPS };
	CLEANUP(measurement__exit)
	struct measurement measurement = { .analysis = &run.analysis, .opts = &run.experiment };
	int ret = invocation__parse(invocation, &run, &run.commands, err) ?: run__check(&run, err);

	if (ret)
		return ret;
	run__plan(&run);
	measurement__name_inputs(&measurement, run.experiment.max_runs);
	ret = analysis__prepare(&run.analysis, err) ?: run__record(&run, &measurement, err);
	return ret ?: measurement__present(&measurement, err);
}

const struct command run_command = {
	.name = "run",
	.summary = "Record two commands several times, and say what changed",
	.options = OPTIONS("perfdelta run", "'OLD COMMAND' 'NEW COMMAND'", parts),
	.run = cmd_run,
};
