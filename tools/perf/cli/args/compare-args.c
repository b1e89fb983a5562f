// SPDX-License-Identifier: GPL-2.0
#include "cli/args/compare-args.h"

#include "ui/columns/hpp.h"

DEFINE_OPTION_SETTER(set_compute, compare_opts__parse_compute)
DEFINE_OPTION_SETTER(set_order, compare_opts__parse_order)

static int add_event_pair(void *field, const struct option_use *use, struct error *err)
{
	return event_opts__add_pair(&((struct compare_opts *)field)->events, use->value, err);
}

static const struct option_def options[] = {
	OPT_CALLBACK(
		'c', "compute", "METHOD", set_compute,
		"how to compare (default: change in 'run' and with --vs, --fail-above, --work or --normalize; otherwise delta-abs); wdiff takes weights, as in wdiff:1,2",
		.list_words = methods__list, .setting = "diff.compute"),
	OPT_CALLBACK('o', "order", "N", set_order, "sort by file N's column; 0 is the baseline",
		     .setting = "diff.order"),
	OPT_FLAG('b', "baseline-only", struct compare_opts, baseline_only,
		 "only the rows that both sides have"),
	OPT_FLAG(0, "displacement", struct compare_opts, displacement,
		 "show how far each row moved in rank"),
	OPT_FLAG(0, "cycles-hist", struct compare_opts, cycles_hist,
		 "with -c cycles, show how noisy each block is"),
	OPT_FLAG(0, "stream", struct compare_opts, stream, "compare the hottest branch streams"),
	OPT_CALLBACK(0, "pair-events", "OLD=NEW", add_event_pair, "compare two events that differ"),
};

const struct option_group compare_options = OPTION_GROUP("Comparison", options);

static const struct option_def column_options[] = {
	OPT_FLAG('p', "period", struct hpp_opts, period, "show each side's period"),
	OPT_FLAG('F', "formula", struct hpp_opts, formula, "show how each figure was computed"),
};

const struct option_group compare_column_options = OPTION_GROUP("Columns", column_options);
