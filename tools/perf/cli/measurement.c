// SPDX-License-Identifier: GPL-2.0
#include "cli/measurement.h"

#include "cli/browse.h"
#include "cli/present.h"
#include "lib/clock.h"
#include "record/child.h"
#include "ui/ui.h"
#include "ui/view/view.h"

void measurement__name_inputs(struct measurement *measurement, unsigned int nr_runs)
{
	struct input_args *input = &measurement->analysis->input;

	strlist__exit(&input->paths);
	input->paths = (struct strlist){ 0 };
	for (int side = 0; side < 2; side++)
		for (unsigned int run = 0; run < nr_runs; run++)
			vector__push(&input->paths,
				     experiment_opts__run_name(measurement->opts, side, run));
	input->side_starts.len = 0;
	vector__push(&input->side_starts, nr_runs);
	input->fds = measurement->fds;
}

/* All that will be asked of a run, since it cannot be loaded again. */
static unsigned int measurement__needs(const struct measurement *measurement)
{
	const struct analysis *analysis = measurement->analysis;

	return analysis__needs(analysis) | ui_opts__needs(&analysis->output.ui) | NEED_STACK |
	       (analysis__wants_browser(analysis) ? VIEW_NEEDS : 0);
}

/* The copies join --symbol-path, whose index must then be made anew. */
static void measurement__copy_binaries(struct measurement *measurement,
				       const struct profile *profile)
{
	struct analysis *analysis = measurement->analysis;
	struct strlist *paths = &analysis->symbols.symbol_path;
	size_t nr_paths = paths->len;

	binary_copies__take(&measurement->binaries, profile, paths);
	if (paths->len == nr_paths)
		return;
	symbol_path__delete(analysis->symbol_path);
	analysis->symbol_path = symbol_path__new(paths);
	for (int side = 0; side < 2; side++)
		vector__for_each(&measurement->runs[side], run)
			(*run)->symbols.symbol_path = analysis->symbol_path;
}

static int measurement__reduce(int side, int recording, void *context, struct error *err)
{
	struct measurement *measurement = context;
	const struct analysis *analysis = measurement->analysis;
	struct profiles *runs = &measurement->runs[side];
	size_t input = side * *analysis->input.side_starts.items + runs->len;

	close_fd(&measurement->latest[side]);
	measurement->latest[side] = measurement->fds[input] = recording;

	int failure =
		analysis__load(analysis, input, 1, measurement__needs(measurement), runs, err);

	measurement->fds[input] = 0;
	if (measurement->opts->keep || !analysis__wants_browser(analysis))
		close_fd(&measurement->latest[side]);
	if (!failure)
		measurement__copy_binaries(measurement, *vector__last(runs));
	return failure;
}

int measurement__start(struct measurement *measurement, struct error *err)
{
	measurement->binaries.since = time(NULL);
	measurement->experiment =
		experiment__new(measurement->opts, measurement__reduce, measurement, err);
	return measurement->experiment ? 0 : -ECHILD;
}

int measurement__extend(struct measurement *measurement, unsigned int nr_runs, struct error *err)
{
	int failure = 0;

	measurement__name_inputs(measurement, nr_runs);
	while (!failure && measurement__nr_runs(measurement) < nr_runs) {
		failure = experiment__add_pair(measurement->experiment, nr_runs, err);
		if (measurement->deadline && clock__milliseconds() >= measurement->deadline)
			break;
	}
	measurement__name_inputs(measurement, measurement__nr_runs(measurement));
	if (measurement->opts->progress)
		measurement->opts->progress(NULL, 0, 0);
	return failure;
}

/* The old runs, and then the new ones. They are not copied. */
static struct profiles measurement__profiles(const struct measurement *measurement)
{
	struct profiles all = { 0 };

	for (int side = 0; side < 2; side++)
		vector__append(&all, measurement->runs[side].items, measurement->runs[side].len);
	return all;
}

struct result *measurement__result(const struct measurement *measurement, struct error *err)
{
	struct profiles all = measurement__profiles(measurement);
	struct result *result = analysis__result(measurement->analysis, &all, err);

	vector__exit(&all);
	return result;
}

void measurement__stop(struct measurement *measurement)
{
	if (!measurement->experiment)
		return;
	strlist__extend(&measurement->warnings, experiment__warnings(measurement->experiment));
	experiment__delete(steal(measurement->experiment));
}

int measurement__present(struct measurement *measurement, struct error *err)
{
	CLEANUP(profiles__exit) struct profiles all = measurement__profiles(measurement);
	struct analysis *analysis = measurement->analysis;
	unsigned int nr_runs = measurement__nr_runs(measurement);

	for (int side = 0; side < 2; side++) {
		measurement->fds[(side + 1) * nr_runs - 1] = measurement->latest[side];
		measurement->runs[side].len = 0;
	}
	measurement__stop(measurement);
	strlist__extend(&all.items[0]->warnings, &measurement->warnings);
	if (measurement->opts->keep)
		analysis->input.fds = NULL;
	analysis->loaded = &all;

	int status = analysis__finish(analysis, err);

	analysis->loaded = NULL;
	return status;
}

void measurement__exit(struct measurement *measurement)
{
	experiment__delete(measurement->experiment);
	for (int side = 0; side < 2; side++) {
		profiles__exit(&measurement->runs[side]);
		close_fd(&measurement->latest[side]);
	}
	strlist__exit(&measurement->warnings);
	binary_copies__exit(&measurement->binaries);
}
