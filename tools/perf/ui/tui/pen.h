/* SPDX-License-Identifier: GPL-2.0 */
/* Writes along one line of the screen. Text is escaped as lib/text.h does, and cut to fit. */
#pragma once

#include "ui/tui/style.h"
#include "ui/tui/terminal.h"

struct pen {
	size_t row, column;
	size_t room; /* Columns left. */
	size_t skip; /* Columns still to be left out, in a line that is scrolled sideways. */
	unsigned int style; /* Added to every text's. */
};

/* At the start of line @line of @area. Outside it, the pen has no room. */
struct pen area__pen(struct area area, size_t line);
/* @area without its first @lines. */
struct area area__below(struct area area, size_t lines);
/* Empties @area. */
void area__erase(struct area area);

void pen__write(struct pen *pen, unsigned int style, const char *text);
void pen__repeat(struct pen *pen, unsigned int style, const char *text, size_t count);
void pen__pad(struct pen *pen, size_t columns);
/* Pads to the end of its room. */
void pen__fill(struct pen *pen);
/* Hands the next @columns to a pen of their own. */
struct pen pen__split(struct pen *pen, size_t columns);
