// SPDX-License-Identifier: GPL-2.0
#include "builtin.h"
#include "cli/args/key-args.h"
#include "cli/args/stack-args.h"
#include "cli/args/symbol-args.h"
#include "cli/present.h"

static const struct option_def options[] = {
	OPT_LIST('i', "input", "FILE", struct analysis, input.paths,
		 "the recording (default: " DEFAULT_INPUT ")"),
	OPT_FLAG('n', "show-nr-samples", struct analysis, output.ui.columns.samples,
		 "show each row's number of samples"),
	OPT_FLAG(0, "show-total-period", struct analysis, output.ui.columns.period,
		 "show each row's period"),
	OPT('c', NULL, "NAMES", key_args__set_comms, offsetof(struct analysis, compare),
	    "--comms, as perf report spells it"),
	OPT('p', NULL, "REGEX", stack_args__set_parent, offsetof(struct analysis, compare),
	    "--parent, as perf report spells it"),
};

static const struct option_group report_options = OPTION_GROUP("Report", options);

static const struct option_part parts[] = {
	{ .group = &report_options },
	ANALYSIS_PART(key_options, compare),
	ANALYSIS_PART(tree_flag_options, compare),
	ANALYSIS_PART(stack_options, compare),
	ANALYSIS_PART(input_options, input),
	ANALYSIS_PART(symbol_options, symbols),
	ANALYSIS_PART(output_options, output),
};

static int cmd_report(struct invocation *invocation, struct error *err)
{
	CLEANUP(analysis__exit) struct analysis analysis = { .browses_by_default = true };
	struct strlist *paths = &analysis.input.paths;
	int ret = invocation__parse(invocation, &analysis, paths, err);

	if (ret)
		return ret;
	if (paths->len > 1)
		return error__set(err, -EINVAL,
				  "report reads one file; 'perfdelta diff' compares several");
	if (!paths->len)
		strlist__add(paths, DEFAULT_INPUT);
	return analysis__run(&analysis, err);
}

const struct command report_command = {
	.name = "report",
	.summary = "Show where one recording's samples fell",
	.options = OPTIONS("perfdelta report", "[FILE]", parts),
	.run = cmd_report,
};
