/* SPDX-License-Identifier: GPL-2.0 */
/* The front ends. */
#pragma once

#include "ui/hpp.h"

/* All zeros is perf's table, without colour. */
struct ui_opts {
	const struct front_end *front_end; /* --format */
	struct hpp_opts columns;
	const char *separator; /* -t */
	bool quiet; /* -q: rows only. */
	bool verbose; /* -v: list the inputs and the pairs. */
	size_t width; /* The terminal's, to which names are shortened. 0 for none. */
	bool color;
};

int ui_opts__parse_format(struct ui_opts *opts, const char *text, struct error *err);
/* Borrows @text. */
int ui_opts__parse_separator(struct ui_opts *opts, const char *text, struct error *err);

/* For compare_opts.needs. */
unsigned int ui_opts__needs(const struct ui_opts *opts);
/* For change_opts.brief. */
bool ui_opts__is_brief(const struct ui_opts *opts);
/* Whether it is the plain table, and no other format. */
bool ui_opts__is_table(const struct ui_opts *opts);
/* Fails if the front end cannot show @result. It may add to the warnings. */
int ui__check(struct result *result, const struct ui_opts *opts, struct error *err);
/* Sorts the rows and prints them. The caller flushes @out and checks it for errors. */
void ui__print(struct result *result, const struct ui_opts *opts, FILE *out);
