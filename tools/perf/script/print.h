/* SPDX-License-Identifier: GPL-2.0 */
/* Samples as text, in the layout of perf script. */
#pragma once

#include <stdio.h>

#include "script/fields.h"

/* All zeros is what perf prints. */
struct print_opts {
	struct field_opts fields;
	bool hide_stacks;
	bool nanoseconds;
};

bool print_opts__are_default(const struct print_opts *opts);

struct sample_printer;

/* Borrows all. @out_name is for errors. */
struct sample_printer *sample_printer__new(const struct print_opts *opts, FILE *out,
					   const char *out_name);
void sample_printer__delete(struct sample_printer *printer); /* Accepts NULL. */
DEFINE_SCOPED(sample_printer)

struct script_sink sample_printer__sink(struct sample_printer *printer);
