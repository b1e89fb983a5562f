/* SPDX-License-Identifier: GPL-2.0 */
/* The front ends that print, one for each --format. */
#pragma once

#include "ui/opts.h"

void front_ends__list(struct strlist *names);
int ui_opts__parse_format(struct ui_opts *opts, const char *text, struct error *err);
/* Borrows @text. */
int ui_opts__parse_separator(struct ui_opts *opts, const char *text, struct error *err);

/* For compare_opts.needs. */
unsigned int ui_opts__needs(const struct ui_opts *opts);
/* For change_opts.brief. */
bool ui_opts__is_brief(const struct ui_opts *opts);
bool ui_opts__shows_bisection(const struct ui_opts *opts);
/* Whether it is the plain table, and no other format. */
bool ui_opts__is_table(const struct ui_opts *opts);
/* Fails if the front end cannot show @result. It may add to the warnings. */
int ui__check(struct result *result, const struct ui_opts *opts, struct error *err);
/* Prints it. The caller flushes @out and checks it for errors. */
void ui__print(const struct result *result, const struct ui_opts *opts, FILE *out);
