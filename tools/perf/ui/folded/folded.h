/* SPDX-License-Identifier: GPL-2.0 */
/* A line for each stack, with a count for each side: what flame graph tools read. */
#pragma once

#include "ui/opts.h"

void folded__print(const struct result *result, const struct ui_opts *opts, FILE *out);
/* Fails if the form has no room for the result's sides, and warns of events that it leaves out. */
int folded__check(struct result *result, struct error *err);
