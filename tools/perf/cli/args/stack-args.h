/* SPDX-License-Identifier: GPL-2.0 */
/* What to make of call stacks. */
#pragma once

#include "lib/options.h"
#include "table/opts.h"

/* Fills a struct compare_opts. */
extern const struct option_group tree_flag_options; /* -g and --call-graph; run has its own. */
extern const struct option_group stack_options;

/* --parent's setter, for a command in which perf has a letter for it. */
option_setter stack_args__set_parent;
