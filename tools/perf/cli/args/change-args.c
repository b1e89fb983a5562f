// SPDX-License-Identifier: GPL-2.0
#include "cli/args/change-args.h"

#include "table/change-opts.h"

DEFINE_OPTION_SETTER(set_work, change_opts__parse_work)
DEFINE_OPTION_SETTER(set_gate, change_opts__parse_gate)
DEFINE_OPTION_SETTER(set_fail_on, change_opts__parse_fail_on)

static const char *const normalize_words[] = {
	[NORMALIZE_AUTO] = "auto",
	[NORMALIZE_NONE] = "none",
	[NORMALIZE_TOTAL] = "total",
	NULL,
};

static const struct option_def options[] = {
	OPT_CHOICE(
		0, "normalize", "HOW", struct change_opts, normalize, normalize_words,
		"take the machine's varying speed out of each row (auto, the default), leave it in (none), or compare shares (total)"),
	OPT_CALLBACK(0, "work", "N,M", set_work, "divide by the work that each side or run did"),
	OPT_STRING(0, "unit", "NAME", struct change_opts, work_unit,
		   "what --work counts, such as request"),
	OPT_CALLBACK(0, "fail-above", "PERCENT", set_gate,
		     "exit 1 on growth above this share of the total"),
	OPT_CALLBACK(0, "fail-on", "LIST", set_fail_on,
		     "what the gate judges (default: total,rows,wall)"),
};

const struct option_group change_options = OPTION_GROUP("Changes", options);
