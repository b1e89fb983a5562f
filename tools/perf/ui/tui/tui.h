/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "annotate/annotate.h"
#include "ui/browser.h"

browse_fn tui__browse;

/* What is needed to annotate a function, and those that it calls. */
struct annotator {
	const struct result *result;
	const struct table *table;
	const struct annotate_opts *opts;
};

/*
 * Takes the terminal, and browses @annotation from its present view. Without a terminal it fills
 * @err and returns a negative errno.
 */
int tui__annotate(const struct annotator *annotator, struct annotation *annotation, bool color,
		  struct error *err);
