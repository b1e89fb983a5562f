/* SPDX-License-Identifier: GPL-2.0 */
/* Samples as text, in the layout of perf script. */
#pragma once

#include <stdio.h>

#include "script/sink.h"

/* All zeros is perf's choice for each event. */
struct print_opts {
	unsigned int added, removed; /* Masks of fields. */
	bool replaces_default;
	bool hide_stacks;
	bool nanoseconds;
};

/* Takes -F's argument: comm,time,ip, or +pid,-period to change the default. */
int print_opts__parse_fields(struct print_opts *opts, const char *text, struct error *err);

struct sample_printer;

/* Borrows both. @out_name is for errors. */
struct sample_printer *sample_printer__new(const struct print_opts *opts, FILE *out,
					   const char *out_name);
void sample_printer__delete(struct sample_printer *printer); /* Accepts NULL. */
DEFINE_SCOPED(sample_printer)

struct script_sink sample_printer__sink(struct sample_printer *printer);
