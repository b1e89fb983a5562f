/* SPDX-License-Identifier: GPL-2.0 */
/* What a recording holds, in lines of text: for report --header and --stats. */
#pragma once

#include "lib/strlist.h"
#include "lib/window.h"

/* The lines may quote the recording, so they need escaping. */
struct inventory {
	struct strlist header; /* Where, when and how it was recorded. */
	struct strlist stats; /* How many records it has of each type, and samples of each event. */
	struct strlist warnings; /* Only with the stats. */
};

/* Takes over @input, as session__new() does. Only for @with_stats is all of it read. */
int inventory__read(struct inventory *inventory, struct window *input, bool with_stats,
		    struct error *err);
void inventory__exit(struct inventory *inventory);
