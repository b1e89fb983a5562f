// SPDX-License-Identifier: GPL-2.0
#include "annotate/choose.h"
#include "builtin.h"
#include "cli/args/key-args.h"
#include "cli/browse.h"
#include "formats/format.h"
#include "ui/json/annotation.h"
#include "ui/stdio/annotation.h"

enum annotate_format { FORMAT_STDIO, FORMAT_JSON };

struct annotate_command {
	struct analysis analysis; /* First, for ANALYSIS_PART(). */
	struct annotate_opts opts;
	char *symbol;
	enum annotate_format format;
	enum { ASM_DEFAULT, ASM_OFF, ASM_ON } instructions;
	bool no_source, expanded, tui;
	struct annotation *annotation;
};

static const char *const format_words[] = {
	[FORMAT_STDIO] = "stdio", [FORMAT_JSON] = "json", NULL
};

static int set_asm(void *field, const struct option_use *use, struct error *err)
{
	struct annotate_command *command = field;

	command->instructions = use->negated ? ASM_OFF : ASM_ON;
	return 0;
}

static int set_stdio(void *field, const struct option_use *use, struct error *err)
{
	struct annotate_command *command = field;

	command->tui &= use->negated;
	return 0;
}

DEFINE_OPTION_SETTER(set_source_path, source_paths__add)

#define PART_OF(member) offsetof(struct annotate_command, member)

static const struct option_def options[] = {
	OPT_CALLBACK(0, "asm", NULL, set_asm, "show instructions (the default with one file)"),
	OPT_FLAG(0, "no-source", struct annotate_command, no_source, "show only instructions"),
	OPT_FLAG(0, "inline", struct annotate_command, expanded,
		 "show inlined code under its call"),
	OPT(0, "source-path", "OLD=NEW", set_source_path, PART_OF(opts.source_paths),
	    "the source that was in folder OLD is in NEW"),
	OPT('d', "dsos", "NAMES", key_args__set_dsos, PART_OF(analysis.compare),
	    "look for the function in these binaries"),
	OPT('C', "comms", "NAMES", key_args__set_comms, PART_OF(analysis.compare),
	    "only these commands"),
	OPT(0, "rename", "OLD=NEW", key_args__set_rename, PART_OF(analysis.compare),
	    "pair a renamed function or binary; file://LIST"),
};

static const struct option_def show_options[] = {
	OPT_CHOICE(0, "format", "FORMAT", struct annotate_command, format, format_words,
		   "how to print it (default: stdio)"),
	OPT(0, "output", "FILE", output_args__set_path, PART_OF(analysis.output),
	    "write the result to FILE"),
	OPT_CALLBACK(0, "stdio", NULL, set_stdio, "print the result, and open no browser"),
	OPT_FLAG(0, "tui", struct annotate_command, tui, "browse the result in the terminal"),
	OPT_FLAG(0, "no-pager", struct analysis, output.no_pager, "print straight to the terminal"),
	OPT_FLAG('q', "quiet", struct analysis, output.ui.quiet, "no # lines, no warnings"),
	OPT_FLAG('v', "verbose", struct analysis, output.ui.verbose,
		 "show all lines of a long function"),
};

static const struct option_group annotate_group = OPTION_GROUP("Annotate", options);
static const struct option_group show_group = OPTION_GROUP("Output", show_options);

static const struct option_part parts[] = {
	{ .group = &annotate_group },
	ANALYSIS_PART(side_options, input),
	{ .group = &show_group },
	ANALYSIS_PART(input_options, input),
	ANALYSIS_PART(symbol_options, symbols),
};

static void annotate_command__exit(struct annotate_command *command)
{
	analysis__exit(&command->analysis);
	source_paths__exit(&command->opts.source_paths);
	free(command->symbol);
}

/* The first operand is no file. */
static int annotate_command__take_symbol(struct annotate_command *command, struct error *err)
{
	struct input_args *input = &command->analysis.input;
	struct strlist *paths = &input->paths;

	if (!paths->len || !*paths->items[0] ||
	    (input->side_starts.len && !*input->side_starts.items))
		return error__set(err, -EINVAL, "annotate needs the name of a function first");
	command->symbol = paths->items[0];
	memmove((void *)paths->items, (void *)(paths->items + 1),
		--paths->len * sizeof(*paths->items));
	vector__for_each(&input->side_starts, start)
		--*start;
	if (!paths->len && !input->side_starts.len)
		strlist__add(paths, DEFAULT_INPUT);
	if (input_args__nr_sides(input) > MAX_ANNOTATED_SIDES)
		return error__set(err, -EINVAL,
				  "annotate compares two sides; give runs as OLD... --vs NEW...");
	return 0;
}

/* A recording's lines are read for one function, later. Other inputs bring theirs along. */
static int annotate_command__load(const struct annotate_command *command, struct profiles *profiles,
				  struct error *err)
{
	const struct analysis *analysis = &command->analysis;
	unsigned int needs = analysis__needs(analysis);

	vector__for_each(&analysis->input.paths, path)
		if (!is_recording(*path))
			needs |= NEED_LINE | NEED_INLINE;
	return analysis__load(analysis, 0, analysis->input.paths.len, needs, profiles, err);
}

static void annotate_command__print(void *context, const struct ui_opts *ui, FILE *out)
{
	const struct annotate_command *command = context;

	if (command->format == FORMAT_JSON)
		json__print_annotation(command->annotation, ui, out);
	else
		stdio__print_annotation(command->annotation, ui, out);
}

static struct annotate_view annotate_command__view(const struct annotate_command *command)
{
	struct annotate_view view = annotation__default_view(command->annotation);

	if (command->instructions != ASM_DEFAULT || command->no_source)
		view.instructions = command->instructions != ASM_OFF;
	view.source = !command->no_source;
	view.expanded = command->expanded;
	view.splits_edits = command->format == FORMAT_JSON;
	return view;
}

static int annotate_command__show(struct annotate_command *command, const struct result *result,
				  struct error *err)
{
	struct annotate_target target;
	const struct table *table = annotate_target__choose(&target, result, command->symbol, err);
	SCOPED(annotation) annotation =
		table ? annotation__new(result, table, &target, &command->opts, err) : NULL;

	if (!annotation) {
		/* They may say why the function has no name. */
		analysis__warn(&command->analysis, &result->warnings);
		return -EINVAL;
	}
	command->annotation = annotation;
	annotation__lay_out(annotation, annotate_command__view(command));
	if (command->tui &&
	    analysis__browse_annotation(&command->analysis,
					&(struct annotator){ result, table, &command->opts },
					annotation, command->format != FORMAT_STDIO))
		return 0;
	return analysis__print(&command->analysis, &result->warnings, annotate_command__print,
			       command, err);
}

static int cmd_annotate(struct invocation *invocation, struct error *err)
{
	CLEANUP(annotate_command__exit)
	struct annotate_command command = { .analysis.compare.children = CHILDREN_OFF };
	CLEANUP(profiles__exit) struct profiles profiles = { 0 };
	struct analysis *analysis = &command.analysis;
	int ret = invocation__parse(invocation, &command, &analysis->input.paths, err);

	ret = ret ?: annotate_command__take_symbol(&command, err);
	/* With --vs, the default method would leave out the rows that show no clear change. */
	ret = ret ?: compare_opts__parse_compute(&analysis->compare, "delta", err);
	ret = ret ?: analysis__prepare(analysis, err);
	ret = ret ?: annotate_command__load(&command, &profiles, err);
	if (ret)
		return ret;

	SCOPED(result) result = analysis__result(analysis, &profiles, err);

	return result ? annotate_command__show(&command, result, err) : -EINVAL;
}

const struct command annotate_command = {
	.name = "annotate",
	.summary = "Show one function's cost by line and instruction",
	.options =
		OPTIONS("perfdelta annotate", "SYMBOL [FILE [FILE] | OLD... --vs NEW...]", parts),
	.run = cmd_annotate,
};
