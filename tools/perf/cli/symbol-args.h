/* SPDX-License-Identifier: GPL-2.0 */
/* Where to find the names of code. */
#pragma once

#include "lib/options.h"
#include "symbol/dso.h"

/* Fills a struct symbol_opts. */
extern const struct option_group symbol_options;
