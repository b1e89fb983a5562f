// SPDX-License-Identifier: GPL-2.0
#include "cli/analysis.h"

#include <unistd.h>

#include "cli/message.h"
#include "cli/output-file.h"
#include "profile/aliases.h"
#include "ui/pager.h"
#include "ui/progress.h"

static size_t analysis__nr_sides(const struct analysis *analysis)
{
	return analysis->input.paths.len;
}

static int analysis__check_output(const struct analysis *analysis, struct error *err)
{
	const char *path = analysis->output.path;
	const struct strlist *inputs = &analysis->input.paths;
	int ret;

	if (!path)
		return 0;
	ret = symbol_args__spare(&analysis->symbols, path, err);
	for (size_t i = 0; !ret && i < inputs->len; i++)
		ret = output_file__spare(path, inputs->items[i], err);
	return ret ?: output_file__check(path, err);
}

/* All that can be refused before the user has waited for a load. */
static int analysis__check(const struct analysis *analysis, struct error *err)
{
	int ret = input_args__check(&analysis->input, err);

	ret = ret ?: symbol_args__check(&analysis->symbols, analysis->input.paths.len, err);
	ret = ret ?: compare_opts__check(&analysis->compare, analysis__nr_sides(analysis), err);
	return ret ?: analysis__check_output(analysis, err);
}

static int analysis__load_inputs(const struct analysis *analysis, const struct load_input *inputs,
				 struct profiles *profiles, struct error *err)
{
	CLEANUP(ui_progress__finish) struct ui_progress bar = ui_progress__start(stderr, "Loading");
	struct load_opts opts = analysis->input.load;

	opts.needs = compare_opts__needs(&analysis->compare, analysis__nr_sides(analysis));
	opts.fields = analysis->compare.sort.fields;
	if (analysis->input.dump) {
		opts.dump = stdout;
	} else if (!analysis->output.ui.quiet && isatty(STDERR_FILENO)) {
		opts.progress = ui_progress__update;
		opts.progress_context = &bar;
	}

	int ret = profiles__load(profiles, inputs, analysis->input.paths.len, &opts, err);

	if (ret == UNKNOWN_FIELD)
		sort_keys__suggest(err);
	return ret;
}

static int analysis__load(const struct analysis *analysis, struct symbol_path *symbol_path,
			  struct profiles *profiles, struct error *err)
{
	size_t nr_inputs = analysis->input.paths.len;
	AUTO_FREE struct load_input *inputs = xcalloc(nr_inputs, sizeof(*inputs));
	int ret = 0;

	for (size_t i = 0; !ret && i < nr_inputs; i++) {
		inputs[i].symbols = symbol_args__describe(&analysis->symbols, i);
		inputs[i].symbols.symbol_path = symbol_path;
		ret = input_args__describe(&analysis->input, i, &inputs[i], err);
	}
	ret = ret ?: analysis__load_inputs(analysis, inputs, profiles, err);
	for (size_t i = 0; i < nr_inputs; i++)
		sample_filter__exit(&inputs[i].filter);
	return ret;
}

static void analysis__warn(const struct analysis *analysis, const struct strlist *warnings)
{
	if (!analysis->output.ui.quiet)
		print_warnings(warnings);
}

static int analysis__show(const struct analysis *analysis, struct result *result, struct error *err)
{
	const struct output_args *output = &analysis->output;
	struct ui_opts ui = output_args__resolve(output);
	struct output_file file;
	struct pager pager;
	int ret;

	/* A pager would scroll the warnings away, so they wait for it. */
	if (!output->path && !output->no_pager && !analysis->input.dump && pager__open(&pager)) {
		ui__print(result, &ui, pager.input);
		ret = pager__close(&pager, err);
		analysis__warn(analysis, &result->warnings);
		return ret;
	}

	/* Otherwise they go first: a reader such as head may end us in the middle of the table. */
	analysis__warn(analysis, &result->warnings);
	if (!output->path) {
		ui__print(result, &ui, stdout);
		return 0;
	}
	ret = output_file__open(&file, output->path, err);
	if (ret)
		return ret;
	ui__print(result, &ui, file.stream);
	return output_file__close(&file, err);
}

int analysis__run(const struct analysis *analysis, struct error *err)
{
	/* The profiles borrow it, to look for inlined functions later. */
	SCOPED(symbol_path) symbol_path = symbol_path__new(&analysis->symbols.symbol_path);
	CLEANUP(profiles__exit) struct profiles profiles = { 0 };
	SCOPED(result) result = NULL;
	int ret = analysis__check(analysis, err) ?:
			  analysis__load(analysis, symbol_path, &profiles, err);

	if (ret)
		return ret;
	if (analysis->compare.names.inlines)
		profiles__adopt_symbols(&profiles);
	result = result__new(&profiles, NULL, &analysis->compare, err);
	if (result)
		return analysis__show(analysis, result, err);

	/* What was wrong with an input may be why nothing pairs. */
	vector__for_each(&profiles, profile)
		analysis__warn(analysis, &(*profile)->warnings);
	return -EINVAL;
}

void analysis__exit(struct analysis *analysis)
{
	input_args__exit(&analysis->input);
	symbol_args__exit(&analysis->symbols);
	compare_opts__exit(&analysis->compare);
}
