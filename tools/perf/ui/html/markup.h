/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the page that need no script. */
#pragma once

#include <jansson.h>

#include "ui/html/overview.h"
#include "ui/opts.h"

/* Writes text from anywhere so that it stays text. */
void html__put_text(const char *text, FILE *out);
/* The gate, what changed, what to do next, and the warnings. */
void html__put_overview(const struct overview *overview, const struct result *result,
			const struct ui_opts *opts, FILE *out);
/* The first rows of each event in @data, which is from html__data(). The script replaces them. */
void html__put_top_rows(const json_t *data, FILE *out);
