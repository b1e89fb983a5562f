/* SPDX-License-Identifier: GPL-2.0 */
/* perf's table, as plain text. */
#pragma once

#include "ui/opts.h"
#include "ui/view/view-lines.h"

void stdio__print(const struct result *result, const struct ui_opts *opts, FILE *out);
/* The lines that a browser shows, under its @title. */
void stdio__print_listing(const struct listing *listing, const char *title,
			  const struct ui_opts *opts, FILE *out);
