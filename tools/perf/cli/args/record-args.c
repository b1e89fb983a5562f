// SPDX-License-Identifier: GPL-2.0
#include "cli/args/record-args.h"

#include <unistd.h>
#include <wordexp.h>

#include "cli/message.h"
#include "lib/clock.h"
#include "ui/progress.h"

int record_args__set_count(void *field, const struct option_use *use, struct error *err)
{
	int ret = option__set_number(field, use, err);
	unsigned int count = *(unsigned int *)field;

	if (!ret && (!count || count > MAX_RUNS))
		return error__set(err, -EINVAL, "give a number from 1 to %d", MAX_RUNS);
	return ret;
}

int record_args__set_positive(void *field, const struct option_use *use, struct error *err)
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
	strlist__printf(&((struct record_args *)field)->experiment.sampling.perf_args, "--event=%s",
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
		strlist__add(&((struct record_args *)field)->experiment.sampling.perf_args,
			     words.we_wordv[i]);
	wordfree(&words);
	return 0;
}

static const char *const stack_methods[] = { "fp", "dwarf", "lbr" };

/* perf record and perf report each have a --call-graph. We do both jobs, so we take both kinds. */
static int set_call_graph(void *field, const struct option_use *use, struct error *err)
{
	struct record_args *args = field;
	AUTO_FREE char *first = xstrndup(use->value, strcspn(use->value, ","));

	for (size_t i = 0; i < ARRAY_SIZE(stack_methods); i++) {
		if (!strcmp(first, stack_methods[i])) {
			strlist__printf(&args->experiment.sampling.perf_args, "--call-graph=%s",
					use->value);
			return 0;
		}
	}

	int failure = tree_opts__parse(&args->analysis.compare.trees, use->value, err);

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
	OPT(0, "max-runs", "N", record_args__set_count,
	    OPT_FIELD(struct record_args, max_runs, unsigned int),
	    "when running until the result is clear, stop after so many runs a side (default: 40)"),
	OPT(0, "max-time", "SECONDS", record_args__set_positive,
	    OPT_FIELD(struct record_args, max_time, double),
	    "begin no further runs after this time"),
	OPT_NUMBER(0, "warmup", "N", struct record_args, experiment.nr_warmups,
		   "unrecorded runs a side, first (default: 1)"),
	OPT_FLAG(0, "interleave", struct record_args, experiment.interleave,
		 "run both at once, in short turns, for less noise"),
	OPT_CALLBACK('e', "event", "EVENT", add_event,
		     "what perf samples (default: its own choice)"),
	OPT_FLAG('g', NULL, struct record_args, frame_pointers,
		 "record call stacks by frame pointers"),
	OPT_FLAG(0, "no-stacks", struct record_args, experiment.sampling.no_stacks,
		 "record no stack dumps"),
	OPT_FLAG(0, "no-waits", struct record_args, experiment.sampling.no_waits,
		 "do not record when threads wait"),
	OPT_CALLBACK(0, "call-graph", "HOW", set_call_graph,
		     "record stacks by fp, dwarf[,SIZE] or lbr; or show a tree, as in callers,0.5",
		     .implied = "", .list_words = list_call_graph_words),
	OPT_CALLBACK(0, "record-args", "ARGS", add_record_args, "more arguments for perf record"),
	OPT_LIST(0, "prepare", "COMMAND", struct record_args, prepare,
		 "run this before each run; twice: one a side"),
	OPT_STRING(0, "build", "COMMAND", struct record_args, build, "how to build a revision"),
	OPT_FLAG(0, "show-output", struct record_args, experiment.show_output,
		 "pass the commands' output to standard error"),
};

const struct option_group record_options = OPTION_GROUP("Recording", options);

int record_args__check(const struct record_args *args, struct error *err)
{
	if (args->experiment.nr_warmups > MAX_RUNS)
		return error__set(err, -EINVAL, "--warmup goes from 0 to %d", MAX_RUNS);
	return 0;
}

void record_args__plan(struct record_args *args, const char *old, const char *new)
{
	struct experiment_opts *opts = &args->experiment;
	struct ui_opts *ui = &args->analysis.output.ui;

	for (size_t side = 0; side < 2; side++) {
		opts->sides[side].command = side ? new : old;
		if (args->prepare.len)
			opts->sides[side].prepare = args->prepare.items[side % args->prepare.len];
	}
	/* First, so that a --call-graph among the user's arguments has the last word. */
	if (args->frame_pointers)
		vector__insert(&opts->sampling.perf_args, 0, xstrdup("-g"));
	opts->sampling.two_at_once = opts->interleave;
	opts->sampling.needs_stacks = compare_opts__asks_for_stacks(&args->analysis.compare, 2) ||
				      ui_opts__needs(ui) & NEED_STACK;
	ui->only_changed_waits = true;
	ui->inputs_are_temporary = !opts->keep;
	if (!ui->quiet)
		opts->progress = opts->show_output || !isatty(STDERR_FILENO) ? ui_steps__log :
									       ui_steps__draw;
}

uint64_t record_args__deadline(const struct record_args *args)
{
	return args->max_time ? clock__milliseconds() + (uint64_t)(1000 * args->max_time) : 0;
}

static void announce(const char *what)
{
	fprintf(stderr, "%s\n", what);
}

int record_args__open_checkouts(struct record_args *args, struct checkouts *checkouts,
				struct error *err)
{
	struct checkouts_opts opts = { args->build, args->experiment.keep,
				       args->experiment.show_output,
				       args->analysis.output.ui.quiet ? NULL : announce };
	int ret = checkouts__open(checkouts, &opts, err);

	args->analysis.compare.change.checkouts = checkouts->root;
	return ret;
}

void record_args__exit(struct record_args *args)
{
	analysis__exit(&args->analysis);
	strlist__exit(&args->experiment.sampling.perf_args);
	strlist__exit(&args->prepare);
}
