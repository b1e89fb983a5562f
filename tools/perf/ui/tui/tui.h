/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "ui/tui/annotator.h"
#include "ui/view/browser.h"

browse_fn tui__browse;

/*
 * Takes the terminal, and browses @annotation from its present view. Without a terminal it fills
 * @err and returns a negative errno.
 */
int tui__annotate(const struct annotator *annotator, struct annotation *annotation, bool color,
		  struct error *err);
