// SPDX-License-Identifier: GPL-2.0
#include "builtin.h"
#include "cli/analysis.h"
#include "script/print.h"
#include "script/stream.h"

struct script_command {
	struct analysis analysis; /* First, for ANALYSIS_PART(). */
	struct print_opts print;
};

DEFINE_OPTION_SETTER(set_fields, print_opts__parse_fields)

static const struct option_def source_options[] = {
	OPT_LIST('i', "input", "FILE", struct analysis, input.paths,
		 "the recording (default: perf.data)"),
	OPT_FLAG('q', "quiet", struct analysis, output.ui.quiet, "print no warnings"),
};

static const struct option_def text_options[] = {
	OPT_CALLBACK('F', "fields", "FIELDS", set_fields,
		     "what to print: comm,time,ip, or +pid,-period"),
	OPT_FLAG('G', "hide-call-graph", struct print_opts, hide_stacks, "leave out call stacks"),
	OPT_FLAG(0, "ns", struct print_opts, nanoseconds, "print times to the nanosecond"),
};

static const struct option_group source_group = OPTION_GROUP("Input", source_options);
static const struct option_group text_group = OPTION_GROUP("Text", text_options);

static const struct option_part parts[] = {
	{ .group = &text_group, .offset = offsetof(struct script_command, print) },
	{ .group = &source_group },
	ANALYSIS_PART(input_options, input),
	ANALYSIS_PART(symbol_options, symbols),
};

static void script_command__exit(struct script_command *command)
{
	analysis__exit(&command->analysis);
}

static int script_command__feed(const struct script_command *command,
				const struct script_sink *sink, struct error *err)
{
	const struct analysis *analysis = &command->analysis;
	CLEANUP(strlist__exit) struct strlist warnings = { 0 };
	struct load_input input = { .symbols = symbol_args__describe(&analysis->symbols,
								     &analysis->input, 0) };

	input.symbols.symbol_path = analysis->symbol_path;

	int ret = input_args__describe(&analysis->input, 0, &input, err) ?:
			  script__stream(&input, &analysis->input.load, sink, &warnings, err);

	analysis__warn(analysis, &warnings);
	sample_filter__exit(&input.filter);
	return ret;
}

static int cmd_script(struct invocation *invocation, struct error *err)
{
	CLEANUP(script_command__exit) struct script_command command = { 0 };
	struct strlist *paths = &command.analysis.input.paths;
	int ret = invocation__parse(invocation, &command, paths, err);

	if (ret)
		return ret;
	if (paths->len > 1)
		return error__set(err, -EINVAL, "script reads one recording, but got %zu",
				  paths->len);
	if (!paths->len)
		strlist__add(paths, DEFAULT_INPUT);

	SCOPED(sample_printer) printer =
		sample_printer__new(&command.print, stdout, "standard output");
	struct script_sink sink = sample_printer__sink(printer);

	return analysis__prepare(&command.analysis, err) ?:
							   script_command__feed(&command, &sink, err);
}

const struct command script_command = {
	.name = "script",
	.summary = "Print a recording's samples in time order, or run a script on them",
	.options = OPTIONS("perfdelta script", "[FILE]", parts),
	.run = cmd_script,
};
