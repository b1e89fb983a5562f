/* SPDX-License-Identifier: GPL-2.0 */
/* The top of the page, in sentences: what changed, by how much, and what to do next. */
#pragma once

#include "table/result.h"
#include "ui/opts.h"

/* All of it may hold names from a recording. */
struct overview {
	char *inputs; /* Those that it compares. */
	char *gate_figures; /* Old, new and the change of what decided the gate. May be NULL. */
	struct strlist changes;
	const char *note; /* How to read the changes. May be NULL. */
	VECTOR(struct overview_step {
		char *advice;
		char *command; /* May be empty. */
	}) steps;
};

struct overview result__overview(const struct result *result, const struct ui_opts *opts);
void overview__exit(struct overview *overview);

/* The event that the overview speaks of, and that the page shows first. NULL if there is none. */
const struct table *result__leading_table(const struct result *result);
