/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "ui/opts.h"

/* The hot streams of @table, for each side beside the baseline's. */
void stdio__print_streams(const struct result *result, const struct table *table,
			  const struct ui_opts *opts, FILE *out);
