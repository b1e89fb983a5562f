// SPDX-License-Identifier: GPL-2.0
#include "cli/analysis.h"

#include <sys/stat.h>
#include <unistd.h>

#include "cli/args/stock-report.h"
#include "cli/message.h"
#include "cli/output-file.h"
#include "cli/repeated-options.h"
#include "formats/format.h"
#include "profile/repeated-warnings.h"
#include "ui/notes/gate.h"
#include "ui/pager.h"
#include "ui/progress.h"

static size_t analysis__nr_sides(const struct analysis *analysis)
{
	return input_args__nr_sides(&analysis->input);
}

static int analysis__check_output(const struct analysis *analysis, struct error *err)
{
	const char *path = analysis->output.path;
	const struct strlist *inputs[] = {
		&analysis->input.paths,		  &analysis->symbols.symbol_path,
		&analysis->symbols.kallsyms,	  &analysis->symbols.vmlinux,
		&analysis->compare.filters.files, &analysis->compare.names.renames.files,
	};
	int ret = 0;

	if (!path)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(inputs); i++) {
		vector__for_each(inputs[i], input)
			ret = ret ?: output_file__spare(path, *input, err);
	}
	return ret ?: output_file__check(path, err);
}

struct input_file {
	struct inode_id {
		uint64_t device, inode;
	} key;
	size_t input; /* The first that names it, plus one. */
};

/* A glob such as *.data easily takes the new runs for old ones too, which hides any change. */
static int input_args__check_sides_differ(const struct input_args *args, struct error *err)
{
	HASHMAP(struct input_file) files = { 0 };
	int ret = 0;

	for (size_t i = 0; !ret && !args->fds && i < args->paths.len; i++) {
		struct stat status;

		if (stat(args->paths.items[i], &status))
			continue;

		struct inode_id id = { status.st_dev, status.st_ino };
		struct input_file *file = hashmap__findnew(&files, &id);

		file->input = file->input ?: i + 1;
		if (input_args__side(args, file->input - 1) != input_args__side(args, i))
			ret = error__set(err, -EINVAL,
					 "%s is on both sides, so the gate cannot compare them",
					 args->paths.items[i]);
	}
	hashmap__exit(&files);
	return ret;
}

int analysis__prepare(struct analysis *analysis, struct error *err)
{
	struct compare_opts *compare = &analysis->compare;
	const struct input_args *input = &analysis->input;
	struct ui_opts *ui = &analysis->output.ui;
	int ret = input_args__check(input, err);

	if (analysis->input.side_starts.len || compare->change.has_gate ||
	    change_opts__need_method(&compare->change))
		compare_opts__prefer_change(compare);
	if (!ret && compare->change.has_gate)
		ret = input_args__check_sides_differ(input, err);
	compare->change.inputs_are_filtered =
		input->time || input->cpus.len || input->pids.len || input->tids.len;
	compare->nr_threads = analysis->input.load.nr_threads;
	compare->change.brief = ui_opts__is_brief(ui);
	/* This comes before run adds its temporary copies of binaries to the symbol path. */
	ui->options_to_repeat = options_to_repeat(input, &analysis->symbols, compare);
	ui->cannot_repeat_options = options_depend_on_position(input, &analysis->symbols);
	analysis->symbol_path = symbol_path__new(&analysis->symbols.symbol_path);
	ret = ret ?: symbol_args__check(&analysis->symbols, &analysis->input, err);
	ret = ret ?: compare_opts__check(&analysis->compare, analysis__nr_sides(analysis), err);
	if (!ret)
		ret = change_opts__check(&compare->change, analysis->input.paths.len,
					 analysis__nr_sides(analysis), err);
	return ret ?: analysis__check_output(analysis, err);
}

/* @words are no built-in keys, and one of them is no tracepoint field either. */
static void suggest_keys(const struct strlist *words, struct error *err)
{
	vector__for_each(words, word) {
		const char *advice = stock_report__advice(*word);

		if (advice) {
			error__append(err, ", and perf's key '%s' is not supported. %s", *word,
				      advice);
			return;
		}
	}
	sort_keys__suggest(err);
}

static int analysis__load_inputs(const struct analysis *analysis, const struct load_input *inputs,
				 size_t count, unsigned int needs, struct profiles *profiles,
				 struct error *err)
{
	CLEANUP(ui_progress__finish) struct ui_progress bar = ui_progress__start(stderr, "Loading");
	struct load_opts opts = analysis->input.load;

	opts.needs = needs;
	opts.without_guests = analysis->compare.names.match == MATCH_EXACT;
	opts.both_sides = analysis->baseline_is_implied && count == 1 && !profiles->len;
	opts.alone = opts.both_sides || analysis->input.paths.len == 1;
	opts.fields = analysis->compare.sort.fields;
	if (analysis->input.dump) {
		opts.dump = stdout;
	} else if (!opts.progress && !analysis->output.ui.quiet && isatty(STDERR_FILENO)) {
		opts.progress = ui_progress__update;
		opts.progress_context = &bar;
	}

	int ret = profiles__load(profiles, inputs, count, &opts, err);

	if (ret == UNKNOWN_FIELD)
		suggest_keys(&opts.fields, err);
	return ret;
}

int analysis__load(const struct analysis *analysis, size_t first, size_t count, unsigned int needs,
		   struct profiles *profiles, struct error *err)
{
	AUTO_FREE struct load_input *inputs = xcalloc(count, sizeof(*inputs));
	int ret = 0;

	for (size_t i = 0; !ret && i < count; i++) {
		inputs[i].symbols =
			symbol_args__describe(&analysis->symbols, &analysis->input, first + i);
		inputs[i].symbols.symbol_path = analysis->symbol_path;
		ret = input_args__describe(&analysis->input, first + i, &inputs[i], err);
	}
	ret = ret ?: analysis__load_inputs(analysis, inputs, count, needs, profiles, err);
	for (size_t i = 0; i < count; i++)
		sample_filter__exit(&inputs[i].filter);
	return ret;
}

void analysis__warn(const struct analysis *analysis, const struct strlist *warnings)
{
	if (!analysis->output.ui.quiet)
		print_warnings(warnings);
}

void analysis__warn_of_inputs(const struct analysis *analysis, const struct profiles *profiles)
{
	CLEANUP(strlist__exit) struct strlist warnings = { 0 };

	vector__for_each(profiles, profile)
		if (*profile)
			strlist__extend(&warnings, &(*profile)->warnings);
	warnings__fold(&warnings, &analysis->input.paths);
	analysis__warn(analysis, &warnings);
}

int analysis__print(const struct analysis *analysis, const struct strlist *warnings,
		    analysis_printer *print, void *context, struct error *err)
{
	const struct output_args *output = &analysis->output;
	struct ui_opts ui = output_args__resolve(output);
	struct output_file file;
	struct pager pager;
	int ret;

	/* A pager would scroll the warnings away, so they wait for it. */
	if (!output->path && !output->no_pager && !analysis->input.dump && pager__open(&pager)) {
		print(context, &ui, pager.input);
		ret = pager__close(&pager, err);
		analysis__warn(analysis, warnings);
		return ret;
	}

	/* Otherwise they go first: a reader such as head may end us in the middle of the table. */
	analysis__warn(analysis, warnings);
	if (!output->path) {
		print(context, &ui, stdout);
		return 0;
	}
	ret = output_file__open(&file, output->path, err);
	if (ret)
		return ret;
	print(context, &ui, file.stream);
	return output_file__close(&file, err);
}

static void print_result(void *result, const struct ui_opts *ui, FILE *out)
{
	ui__print(result, ui, out);
}

int result__exit_status(const struct result *result, bool explains)
{
	static const int statuses[] = { [GATE_PASSED] = 0,
					[GATE_FAILED] = 1,
					[GATE_REFUSED] = 2,
					[GATE_UNDECIDED] = EXIT_UNDECIDED };
	enum gate_outcome outcome = result->gate ? result->gate->worst.outcome : GATE_PASSED;

	if (outcome == GATE_REFUSED || (outcome != GATE_PASSED && explains)) {
		AUTO_FREE char *lead = xasprintf("gate %s: ", gate_outcome__name(outcome));
		AUTO_FREE char *reason = result__gate_reason(result);

		print_diagnostic(lead, reason);
	}
	return statuses[outcome];
}

struct result *analysis__result(const struct analysis *analysis, const struct profiles *profiles,
				struct error *err)
{
	AUTO_FREE unsigned int *sides = input_args__sides(&analysis->input, profiles->len);

	return result__new(profiles, sides, &analysis->compare, err);
}

int analysis__compare(const struct analysis *analysis, const struct profiles *profiles,
		      struct error *err)
{
	SCOPED(result) result = analysis__result(analysis, profiles, err);
	const struct output_args *output = &analysis->output;

	if (!result) {
		/* An input's warnings may explain why no event pairs. */
		analysis__warn_of_inputs(analysis, profiles);
		return -EINVAL;
	}

	int ret = ui__check(result, &output->ui, err);

	if (!ret)
		ret = analysis__print(analysis, &result->warnings, print_result, result, err);
	if (ret)
		return ret;
	/* A log must say why its job failed, even if the result went elsewhere. */
	return result__exit_status(result, output->path || output->ui.quiet ||
						   !ui_opts__is_table(&output->ui));
}

unsigned int analysis__needs(const struct analysis *analysis)
{
	return compare_opts__needs(&analysis->compare, analysis__nr_sides(analysis));
}

int analysis__load_all(const struct analysis *analysis, struct profiles *profiles,
		       struct error *err)
{
	const struct strlist *paths = &analysis->input.paths;
	unsigned int needs = analysis__needs(analysis);
	struct profile *given;
	int ret;

	if (analysis->loaded) {
		vector__append(profiles, analysis->loaded->items, analysis->loaded->len);
		analysis->loaded->len = 0;
		return 0;
	}
	if (!analysis->baseline_is_implied || is_recording(paths->items[1]))
		return analysis__load(analysis, 0, paths->len, needs, profiles, err);

	/* A pipe must be read before we know whether it holds its own baseline. */
	ret = analysis__load(analysis, 1, 1, needs, profiles, err);
	if (ret || profiles->len > 1)
		return ret;
	ret = analysis__load(analysis, 0, 1, needs, profiles, err);
	if (ret)
		return ret;
	given = profiles->items[0];
	profiles->items[0] = profiles->items[1];
	profiles->items[1] = given;
	return 0;
}

void analysis__exit(struct analysis *analysis)
{
	symbol_path__delete(analysis->symbol_path);
	input_args__exit(&analysis->input);
	symbol_args__exit(&analysis->symbols);
	compare_opts__exit(&analysis->compare);
	strlist__exit(&analysis->output.ui.options_to_repeat);
}
