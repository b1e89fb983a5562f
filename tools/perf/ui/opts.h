/* SPDX-License-Identifier: GPL-2.0 */
/* How the user wants a result to look. */
#pragma once

#include "ui/columns/hpp.h"

/* All zeros is perf's table, without colour. */
struct ui_opts {
	const struct front_end *front_end; /* --format */
	struct hpp_opts columns;
	const char *separator; /* -t */
	bool quiet; /* -q: rows only. */
	bool verbose; /* -v: list the inputs and the pairs. */
	bool only_changed_waits; /* A derived event gets a table only for a clear change. */
	bool inputs_are_temporary; /* We recorded them, and do not keep them. */
	struct strlist options_to_repeat; /* Borrowed words for the command that we suggest. */
	bool cannot_repeat_options; /* Then we suggest no command. */
	const struct bisection *bisection; /* If set, what led to this comparison. */
	struct strlist header; /* --header: borrowed lines that go above the table. */
	size_t width; /* The terminal's, to which names are shortened. 0 for none. */
	bool color;
};
