/* SPDX-License-Identifier: GPL-2.0 */
/* What makes a row, and which rows there are. */
#pragma once

#include "lib/options.h"
#include "table/result.h"

/* Fills a struct compare_opts. */
extern const struct option_group key_options;

/* For a command that takes only some of these options, or that perf gives other letters. */
option_setter key_args__set_dsos, key_args__set_comms, key_args__set_symbols, key_args__set_rename;
