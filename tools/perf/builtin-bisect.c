// SPDX-License-Identifier: GPL-2.0
#include "builtin.h"
#include "cli/args/key-args.h"
#include "cli/args/record-args.h"
#include "cli/args/symbol-args.h"
#include "cli/comparison.h"
#include "ui/progress.h"
#include "ui/ui.h"

struct bisect {
	struct record_args record; /* First, so that ANALYSIS_PART() holds for this too. */
	struct strlist operands;
	struct checkouts checkouts;
	struct followed_cost cost;
	struct bisection bisection;
	struct comparison *latest, *shown;
	uint64_t deadline;
};

static const struct option_part parts[] = {
	{ .group = &record_options },
	ANALYSIS_PART(key_options, compare),
	ANALYSIS_PART(symbol_options, symbols),
	ANALYSIS_PART(output_options, output),
};

static void bisect__exit(struct bisect *bisect)
{
	comparison__delete(bisect->latest);
	comparison__delete(bisect->shown);
	bisection__exit(&bisect->bisection);
	followed_cost__exit(&bisect->cost);
	checkouts__exit(&bisect->checkouts);
	strlist__exit(&bisect->operands);
	record_args__exit(&bisect->record);
}

static int bisect__check(const struct bisect *bisect, struct error *err)
{
	const struct record_args *record = &bisect->record;
	const struct output_args *output = &record->analysis.output;

	if (bisect->operands.len != 2 || !record->build || !strstr(bisect->operands.items[0], ".."))
		return error__set(
			err, -EINVAL,
			"give a range, a build and one command in quotes: perfdelta bisect GOOD..BAD --build make './app ARG'");
	if (record->prepare.len > 1)
		return error__set(err, -EINVAL,
				  "give --prepare once; it runs in each commit's folder");
	if (record->max_runs && record->max_runs < 3)
		return error__set(
			err, -EINVAL,
			"--max-runs must be at least 3, or no change can be told from noise");
	if (!ui_opts__shows_bisection(&output->ui) || output->screen == SCREEN_TUI ||
	    output->screen == SCREEN_GTK)
		return error__set(
			err, -EINVAL,
			"bisect prints text, Markdown or JSON. To browse the guilty commit, use 'perfdelta run --revs'");
	return record_args__check(record, err);
}

static int bisect__compare(const struct probe_request *request, struct observation *observation,
			   void *context, struct error *err)
{
	struct bisect *bisect = context;

	comparison__delete(bisect->latest);
	bisect->latest = comparison__new(&bisect->record.analysis, &bisect->record.experiment,
					 request->folders, bisect->deadline);
	return comparison__run(bisect->latest, request, &bisect->cost, &bisect->bisection,
			       observation, err);
}

static void bisect__show_latest(void *context)
{
	struct bisect *bisect = context;

	comparison__delete(bisect->shown);
	bisect->shown = steal(bisect->latest);
}

/* The ends must build and run: a failure there is the user's to mend, and nothing to skip. */
static int bisect__search(struct bisect *bisect, const struct commits *history, struct error *err)
{
	struct bisection_opts opts = { &bisect->checkouts,
				       bisect__compare,
				       bisect__show_latest,
				       bisect->checkouts.opts.announce,
				       bisect,
				       bisect->deadline };
	struct probe_request request = { .purpose = PROBE_CHANGE };
	struct observation ends;
	int ret = checkouts__get(&bisect->checkouts, history->items, &request.folders[0], err);

	if (!ret)
		ret = checkouts__get(&bisect->checkouts, vector__last(history), &request.folders[1],
				     err);
	if (!ret && opts.announce)
		opts.announce("Comparing the two ends");
	ret = ret ?: bisect__compare(&request, &ends, bisect, err);
	if (ret)
		return ret;
	bisect__show_latest(bisect);
	return bisection__run(&bisect->bisection, history, &ends, &opts, err);
}

static int bisect__run(struct bisect *bisect, struct error *err)
{
	const struct repository *repository = &bisect->checkouts.repository;
	struct commits history = { 0 };
	struct commit ends[2];
	int ret = record_args__open_checkouts(&bisect->record, &bisect->checkouts, err);

	ret = ret ?: repository__parse_range(repository, bisect->operands.items[0], ends, err);
	ret = ret ?: repository__list_history(repository, &ends[0], &ends[1], &history, err);
	ret = ret ?: bisect__search(bisect, &history, err);
	vector__exit(&history);
	if (ret)
		return ret;
	bisect->shown->analysis.output.ui.bisection = &bisect->bisection;
	ret = measurement__present(&bisect->shown->measurement, err);
	return ret ?: bisection__is_conclusive(&bisect->bisection) ? 0 : EXIT_UNDECIDED;
}

static int cmd_bisect(struct invocation *invocation, struct error *err)
{
	CLEANUP(bisect__exit) struct bisect bisect = { .record = DEFAULT_RECORD_ARGS };
	struct record_args *record = &bisect.record;
	int ret = invocation__parse(invocation, &bisect, &bisect.operands, err);

	ret = ret ?: bisect__check(&bisect, err);
	if (ret)
		return ret;
	record->experiment.max_runs = record->max_runs ?: DEFAULT_MAX_RUNS;
	record_args__plan(record, bisect.operands.items[1], bisect.operands.items[1]);
	/* A line for every run would bury the lines that tell how the search goes. */
	if (record->experiment.progress == ui_steps__log)
		record->experiment.progress = NULL;
	measurement__name_inputs(
		&(struct measurement){ &record->analysis, .opts = &record->experiment }, 1);
	bisect.deadline = record_args__deadline(record);
	return analysis__prepare(&record->analysis, err) ?: bisect__run(&bisect, err);
}

const struct command bisect_command = {
	.name = "bisect",
	.summary = "Find the commit that made a command slower or faster",
	.options = OPTIONS("perfdelta bisect", "GOOD..BAD --build COMMAND 'COMMAND'", parts),
	.run = cmd_bisect,
};
