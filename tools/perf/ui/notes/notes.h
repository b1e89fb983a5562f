/* SPDX-License-Identifier: GPL-2.0 */
/* The sentences that stand around a table: the # lines, in the terminal. */
#pragma once

#include "table/result.h"
#include "ui/opts.h"

struct notes {
	char *runs; /* ", 5 runs a side", to follow the event's name. It may be empty. */
	struct strlist above, below;
};

struct notes table__notes(const struct table *table, const struct result *result);
void notes__exit(struct notes *notes);

/* Whether a front end that prints one table after another should print this one. */
bool table__is_printed(const struct table *table, const struct result *result,
		       const struct ui_opts *opts);
