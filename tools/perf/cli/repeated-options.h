/* SPDX-License-Identifier: GPL-2.0 */
/* The options that a suggested command must repeat, to find the same functions and samples. */
#pragma once

#include "cli/args/input-args.h"
#include "cli/args/symbol-args.h"
#include "compare/build.h"

/* Returns the options and their values, unquoted, for the caller to exit. */
struct strlist options_to_repeat(const struct input_args *input, const struct symbol_args *symbols,
				 const struct compare_opts *compare);
/*
 * Whether some option gives its values by the position of an input. The suggested command takes
 * only two of the sides, and may list their runs in another order, so it could not repeat that
 * option.
 */
bool options_depend_on_position(const struct input_args *input, const struct symbol_args *symbols);
