/* SPDX-License-Identifier: GPL-2.0 */
/* The top of a screen. */
#pragma once

#include "lib/strlist.h"
#include "ui/tui/pen.h"

/* A long @text loses its middle. To its right are @alert, which may be "", and the position. */
void title__draw(struct pen pen, const char *text, const char *alert, size_t line, size_t nr_lines);
/* Draws the first few under the title of @area, and returns what is left below them. */
struct area notes__draw(struct area area, const struct strlist *notes);
