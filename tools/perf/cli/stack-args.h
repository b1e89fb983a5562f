/* SPDX-License-Identifier: GPL-2.0 */
/* What to make of call stacks. */
#pragma once

#include "compare/opts.h"
#include "lib/options.h"

/* Fills a struct compare_opts. */
extern const struct option_group tree_flag_options; /* -g, which run has another use for. */
extern const struct option_group stack_options;

/* After a -g, takes out of @operands the value that it may have had. A file is never one. */
int stack_args__take_tree_value(struct compare_opts *opts, struct strlist *operands,
				struct error *err);

/* --parent's setter, for a command in which perf has a letter for it. */
option_setter stack_args__set_parent;
