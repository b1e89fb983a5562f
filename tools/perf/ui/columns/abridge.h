/* SPDX-License-Identifier: GPL-2.0 */
/* Shortens a table for a person to read. */
#pragma once

#include "ui/opts.h"

/* -v, and what a script reads, have every row and frame. */
static inline bool ui_opts__abridge(const struct ui_opts *opts)
{
	return !opts->verbose && !opts->separator && !opts->quiet;
}

/* Takes out the rows that say nothing, and adds lines about them to @notes. */
void perf_hpp_list__abridge(struct perf_hpp_list *list, struct strlist *notes);
