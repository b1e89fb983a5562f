/* SPDX-License-Identifier: GPL-2.0 */
/* A progress bar on one line of a terminal. Work that ends soon never shows one. */
#pragma once

#include <stdio.h>

#include "lib/macros.h"

struct ui_progress {
	FILE *terminal;
	const char *title;
	uint64_t due; /* When to draw next, in milliseconds. */
	bool drawn;
};

/* Starts the clock. Borrows @title. */
struct ui_progress ui_progress__start(FILE *terminal, const char *title);
/* In bytes; @total is 0 if unknown. It has the form of load_opts.progress. */
void ui_progress__update(uint64_t done, uint64_t total, void *context);
/* Erases the bar, if it was drawn. */
void ui_progress__finish(struct ui_progress *progress);

/* Long steps, on standard error: a bar for a terminal, or a line each. A NULL @what ends them. */
void ui_steps__draw(const char *what, unsigned int done, unsigned int total);
void ui_steps__log(const char *what, unsigned int done, unsigned int total);
