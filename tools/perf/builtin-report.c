// SPDX-License-Identifier: GPL-2.0
#include "builtin.h"
#include "cli/args/key-args.h"
#include "cli/args/stack-args.h"
#include "cli/args/stock-report.h"
#include "cli/args/symbol-args.h"
#include "cli/inspect.h"
#include "cli/present.h"

struct report_args {
	struct analysis analysis; /* First, so that the offsets of its parts hold here too. */
	struct inspect_args inspect;
	const char *fields; /* They add to the keys of -s, which may come later. */
};

static void report_args__exit(struct report_args *report)
{
	analysis__exit(&report->analysis);
}

static const struct option_def options[] = {
	OPT_LIST('i', "input", "FILE", struct analysis, input.paths,
		 "the recording (default: " DEFAULT_INPUT ")"),
	OPT_FLAG('n', "show-nr-samples", struct analysis, output.ui.columns.samples,
		 "show each row's number of samples"),
	OPT_FLAG(0, "show-total-period", struct analysis, output.ui.columns.period,
		 "show each row's period"),
	OPT_STRING('F', "fields", "FIELDS", struct report_args, fields,
		   "the columns to show, in this order", .list_words = hpp_fields__list,
		   .takes_several = true),
	OPT_FLAG('U', "hide-unresolved", struct analysis, compare.filters.hide_unresolved,
		 "leave out the code that has no name"),
	OPT_FLAG(0, "no-demangle", struct analysis, compare.names.mangled,
		 "show names as the symbol table has them"),
	OPT_FLAG(0, "header", struct report_args, inspect.header,
		 "first show where and how it was recorded"),
	OPT_FLAG(0, "header-only", struct report_args, inspect.header_only,
		 "show that header, and no table"),
	OPT_FLAG(0, "stats", struct report_args, inspect.stats,
		 "count the records by type, and show no table"),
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
	CLEANUP(report_args__exit)
	struct report_args report = { .analysis.browses_by_default = true };
	struct analysis *analysis = &report.analysis;
	struct strlist *paths = &analysis->input.paths;
	int ret = invocation__parse(invocation, &report, paths, err);

	if (!ret && report.fields)
		ret = hpp_fields__parse(&analysis->output.ui.columns.fields, report.fields,
					&analysis->compare.sort, err);
	if (ret)
		return ret;
	if (paths->len > 1)
		return error__set(err, -EINVAL,
				  "report reads one file; 'perfdelta diff' compares several");
	if (!paths->len)
		strlist__add(paths, DEFAULT_INPUT);
	if (report.inspect.header || report.inspect.header_only || report.inspect.stats)
		return analysis__inspect(analysis, &report.inspect, err);
	return analysis__run(analysis, err);
}

const struct command report_command = {
	.name = "report",
	.summary = "Show where one recording's samples fell",
	.options = OPTIONS("perfdelta report", "[FILE]", parts, .advise = stock_report__advice),
	.run = cmd_report,
};
