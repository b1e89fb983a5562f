/* SPDX-License-Identifier: GPL-2.0 */
/* What makes a row, and which rows there are. */
#pragma once

#include "compare/result.h"
#include "lib/options.h"

/* Fills a struct compare_opts. */
extern const struct option_group key_options;

/* -C's setter, for a command in which perf has another letter for it. */
option_setter key_args__set_comms;
