// SPDX-License-Identifier: GPL-2.0
#include "builtin.h"
#include "cli/args/change-args.h"
#include "cli/args/compare-args.h"
#include "cli/args/key-args.h"
#include "cli/args/stack-args.h"
#include "cli/args/symbol-args.h"
#include "cli/present.h"

static const struct option_part parts[] = {
	ANALYSIS_PART(side_options, input),
	ANALYSIS_PART(compare_options, compare),
	ANALYSIS_PART(compare_column_options, output.ui.columns),
	ANALYSIS_PART(change_options, compare.change),
	ANALYSIS_PART(key_options, compare),
	ANALYSIS_PART(tree_flag_options, compare),
	ANALYSIS_PART(stack_options, compare),
	ANALYSIS_PART(input_options, input),
	ANALYSIS_PART(symbol_options, symbols),
	ANALYSIS_PART(output_options, output),
};

static int cmd_diff(struct invocation *invocation, struct error *err)
{
	CLEANUP(analysis__exit) struct analysis analysis = { 0 };
	struct strlist *paths = &analysis.input.paths;
	int ret = invocation__parse(invocation, &analysis, paths, err);

	if (ret)
		return ret;
	if (analysis.input.side_starts.len)
		return analysis__run(&analysis, err);
	if (!paths->len)
		strlist__add(paths, DEFAULT_INPUT);
	analysis.baseline_is_implied = paths->len == 1;
	if (analysis.baseline_is_implied)
		vector__insert(paths, 0, xstrdup(DEFAULT_INPUT ".old"));
	return analysis__run(&analysis, err);
}

const struct command diff_command = {
	.name = "diff",
	.summary = "Compare recordings with a baseline",
	.options = OPTIONS("perfdelta diff", "[[BASELINE] FILE... | OLD... --vs NEW...]", parts),
	.run = cmd_diff,
};
