// SPDX-License-Identifier: GPL-2.0
#include "builtin.h"
#include "cli/analysis.h"
#include "cli/args/key-args.h"
#include "cli/args/script-args.h"
#include "script/feed.h"
#include "script/print.h"
#include "ui/pager.h"

struct script_command {
	struct analysis analysis; /* First, for ANALYSIS_PART(). */
	struct print_opts print;
	struct script_args scripts;
	struct strlist operands; /* With a script, its arguments. */
	unsigned int max_stack;
	struct strlist warnings;
};

static int set_fields(void *field, const struct option_use *use, struct error *err)
{
	return field_opts__parse(&((struct print_opts *)field)->fields, use->value, err);
}

#define COMPARE offsetof(struct analysis, compare)

static const struct option_def source_options[] = {
	OPT_LIST('i', "input", "FILE", struct analysis, input.paths,
		 "the recording (default: " DEFAULT_INPUT ")"),
	OPT('c', "comms", "NAMES", key_args__set_comms, COMPARE,
	    "only these commands: names, globs, file://LIST"),
	OPT('d', "dsos", "NAMES", key_args__set_dsos, COMPARE, "only these binaries"),
	OPT('S', "symbols", "NAMES", key_args__set_symbols, COMPARE, "only these functions"),
	OPT_NUMBER(0, "max-stack", "N", struct script_command, max_stack,
		   "only the innermost N frames of a stack"),
	OPT_FLAG('q', "quiet", struct analysis, output.ui.quiet, "print no warnings"),
	OPT_FLAG(0, "no-pager", struct analysis, output.no_pager, "print straight to the terminal"),
};

static const struct option_def text_options[] = {
	OPT_CALLBACK('F', "fields", "FIELDS", set_fields,
		     "what to print, or a change such as +pid,-period", .list_words = fields__list,
		     .takes_several = true),
	OPT_FLAG('G', "hide-call-graph", struct print_opts, hide_stacks, "leave out call stacks"),
	OPT_FLAG(0, "ns", struct print_opts, nanoseconds, "print times to the nanosecond"),
};

static const struct option_group source_group = OPTION_GROUP("Samples", source_options);
static const struct option_group text_group = OPTION_GROUP("Text", text_options);

static const struct option_part parts[] = {
	{ .group = &text_group, .offset = offsetof(struct script_command, print) },
	{ .group = &script_options, .offset = offsetof(struct script_command, scripts) },
	{ .group = &source_group },
	ANALYSIS_PART(input_options, input),
	ANALYSIS_PART(symbol_options, symbols),
};

static void script_command__exit(struct script_command *command)
{
	analysis__exit(&command->analysis);
	strlist__exit(&command->operands);
	strlist__exit(&command->warnings);
}

static int script_command__feed(void *self, const struct script_sink *sink, struct error *err)
{
	struct script_command *command = self;
	const struct analysis *analysis = &command->analysis;
	struct load_input input = { .symbols = symbol_args__describe(&analysis->symbols,
								     &analysis->input, 0) };
	struct load_opts load = analysis->input.load;
	struct feed_opts opts = {
		.input = &input,
		.load = &load,
		.names = &analysis->compare.filters,
		.max_stack = command->max_stack,
		.sink = sink,
		.warnings = &command->warnings,
	};

	input.symbols.symbol_path = analysis->symbol_path;
	load.dump = analysis->input.dump ? stdout : NULL;

	int ret = input_args__describe(&analysis->input, 0, &input, err);

	ret = ret ?: script__feed(&opts, err);
	sample_filter__exit(&input.filter);
	return ret;
}

static int script_command__print_to(struct script_command *command, FILE *out, const char *name,
				    struct error *err)
{
	SCOPED(sample_printer) printer = sample_printer__new(&command->print, out, name);
	struct script_sink sink = sample_printer__sink(printer);
	/* The text may be gigabytes, so few and large writes pay. This must outlast @out. */
	static char buffer[64 << 10];

	setvbuf(out, buffer, _IOFBF, sizeof(buffer));
	return script_command__feed(command, &sink, err);
}

static int script_command__print(struct script_command *command, struct error *err)
{
	const struct analysis *analysis = &command->analysis;
	struct pager pager;

	if (analysis->output.no_pager || analysis->input.dump || !pager__open(&pager))
		return script_command__print_to(command, stdout, "standard output", err);

	int ret = script_command__print_to(command, pager.input, "the pager", err);

	/* The user may leave it before the end. */
	return pager__close(&pager, err) ?: ret == -EPIPE ? 0 : ret;
}

static int script_command__run(struct script_command *command, struct error *err)
{
	struct script_source source = { script_command__feed, command };

	if (!script_args__given(&command->scripts))
		return script_command__print(command, err);
	if (!print_opts__are_default(&command->print))
		return error__set(
			err, -EINVAL,
			"-F, -G and --ns shape the text of samples, which is not printed with "
			"--script, --gen-script or --list: leave them out");
	return script_args__run(&command->scripts, &command->operands, source, err);
}

static int cmd_script(struct invocation *invocation, struct error *err)
{
	CLEANUP(script_command__exit) struct script_command command = { 0 };
	struct strlist *paths = &command.analysis.input.paths;
	int ret = invocation__parse(invocation, &command, &command.operands, err);

	if (ret)
		return ret;
	if (!command.scripts.script)
		vector__for_each(&command.operands, path)
			strlist__add(paths, *path);
	if (paths->len > 1)
		return error__set(err, -EINVAL, "script reads one recording, but got %zu",
				  paths->len);
	if (!paths->len)
		strlist__add(paths, DEFAULT_INPUT);

	ret = analysis__prepare(&command.analysis, err) ?: script_command__run(&command, err);
	analysis__warn(&command.analysis, &command.warnings);
	return ret;
}

const struct command script_command = {
	.name = "script",
	.summary = "Print a recording's samples in time order, or run a script on them",
	.options = OPTIONS("perfdelta script", "[FILE]", parts),
	.run = cmd_script,
};
