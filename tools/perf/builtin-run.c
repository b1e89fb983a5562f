// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>
#include <wordexp.h>

#include "builtin.h"
#include "cli/change-args.h"
#include "cli/compare-args.h"
#include "cli/key-args.h"
#include "cli/present.h"
#include "cli/stack-args.h"
#include "cli/symbol-args.h"
#include "record/experiment.h"
#include "ui/progress.h"

enum { DEFAULT_RUNS = 5, DEFAULT_WARMUPS = 1 };

struct run {
	struct analysis analysis; /* First, so that ANALYSIS_PART() holds for this too. */
	struct experiment_opts experiment;
	struct strlist commands, prepare;
	bool call_graph;
};

static int add_event(void *field, const struct option_use *use, struct error *err)
{
	strlist__printf(&((struct run *)field)->experiment.perf_args, "--event=%s", use->value);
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
		strlist__add(&((struct run *)field)->experiment.perf_args, words.we_wordv[i]);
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
			strlist__printf(&run->experiment.perf_args, "--call-graph=%s", use->value);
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
	OPT_NUMBER(0, "runs", "N", struct run, experiment.nr_runs,
		   "recordings a side (default: 5)"),
	OPT_NUMBER(0, "warmup", "N", struct run, experiment.nr_warmups,
		   "unrecorded runs a side, first (default: 1)"),
	OPT_CALLBACK('e', "event", "EVENT", add_event,
		     "what perf samples (default: its own choice)"),
	OPT_FLAG('g', NULL, struct run, call_graph, "record call stacks"),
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
	strlist__exit(&run->experiment.perf_args);
	strlist__exit(&run->commands);
	strlist__exit(&run->prepare);
}

static int run__check(const struct run *run, struct error *err)
{
	if (run->commands.len != 2)
		return error__set(
			err, -EINVAL,
			"give two commands, each in quotes: perfdelta run './old ARG' './new ARG'");
	if (!run->experiment.nr_runs || run->experiment.nr_runs > MAX_RUNS ||
	    run->experiment.nr_warmups > MAX_RUNS)
		return error__set(err, -EINVAL, "--runs goes from 1 to %d, and --warmup from 0",
				  MAX_RUNS);
	if (run->prepare.len > 2)
		return error__set(err, -EINVAL,
				  "give --prepare once for both commands, or once for each");
	return 0;
}

static void run__plan(struct run *run)
{
	struct experiment_opts *opts = &run->experiment;
	struct input_args *input = &run->analysis.input;

	for (size_t side = 0; side < 2; side++) {
		opts->commands[side] = run->commands.items[side];
		if (run->prepare.len)
			opts->prepare[side] = run->prepare.items[side % run->prepare.len];
	}
	/* First, so that a --call-graph among the user's arguments has the last word. */
	if (run->call_graph || compare_opts__asks_for_stacks(&run->analysis.compare, 2) ||
	    ui_opts__needs(&run->analysis.output.ui) & NEED_STACK)
		vector__insert(&opts->perf_args, 0, xstrdup("-g"));
	if (!run->analysis.output.ui.quiet)
		opts->progress = opts->show_output || !isatty(STDERR_FILENO) ? ui_steps__log :
									       ui_steps__draw;

	for (unsigned int i = 0; i < 2 * opts->nr_runs; i++)
		vector__push(&input->paths, experiment_opts__run_name(opts, i));
	vector__push(&input->side_starts, opts->nr_runs);
}

static int cmd_run(struct invocation *invocation, struct error *err)
{
	CLEANUP(run__exit)
	struct run run = { .experiment = { .nr_runs = DEFAULT_RUNS,
					   .nr_warmups = DEFAULT_WARMUPS } };
	CLEANUP(experiment__exit) struct experiment experiment = { 0 };
	int ret = invocation__parse(invocation, &run, &run.commands, err) ?: run__check(&run, err);

	if (ret)
		return ret;
	run__plan(&run);
	ret = analysis__prepare(&run.analysis, err);
	if (!ret)
		ret = experiment__run(&experiment, &run.experiment, err);
	if (ret)
		return ret;
	run.analysis.input.fds = experiment.fds;
	return analysis__finish(&run.analysis, err);
}

const struct command run_command = {
	.name = "run",
	.summary = "Record two commands several times, and say what changed",
	.options = OPTIONS("perfdelta run", "'OLD COMMAND' 'NEW COMMAND'", parts),
	.run = cmd_run,
};
