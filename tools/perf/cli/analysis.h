/* SPDX-License-Identifier: GPL-2.0 */
/* The way from options to output, for any number of inputs: load, compare, show. */
#pragma once

#include "cli/input-args.h"
#include "cli/output-args.h"
#include "cli/symbol-args.h"

/* All zeros is the defaults, but for the paths. */
struct analysis {
	struct input_args input;
	struct symbol_args symbols;
	struct compare_opts compare;
	struct output_args output;
};

/* For a command's list of option groups: @group fills @member of its struct analysis. */
#define ANALYSIS_PART(group_, member)                                           \
	{                                                                       \
		.group = &(group_), .offset = offsetof(struct analysis, member) \
	}

/* Returns the exit status, or a negative errno. */
int analysis__run(const struct analysis *analysis, struct error *err);
void analysis__exit(struct analysis *analysis);
