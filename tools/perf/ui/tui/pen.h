/* SPDX-License-Identifier: GPL-2.0 */
/* Writes along one line of the screen. Text is escaped as lib/text.h does, and cut to fit. */
#pragma once

#include "ui/tui/terminal.h"

/* A colour, with any of the attributes. The background is always the terminal's own. */
enum style {
	STYLE_PLAIN,
	STYLE_RED,
	STYLE_GREEN,
	STYLE_YELLOW,
	STYLE_ACCENT,
	NR_STYLE_COLORS,

	STYLE_BOLD = 1 << 3,
	STYLE_UNDERLINE = 1 << 4,
	STYLE_REVERSE = 1 << 5,
	NR_STYLES = 1 << 6,
};

struct pen {
	size_t row, column;
	size_t room; /* Columns left. */
	size_t skip; /* Columns still to be left out, in a line that is scrolled sideways. */
	unsigned int style; /* Added to every text's. */
};

/* Without @color only the attributes are left. */
void styles__define(bool color);

/* What text__fputs_cut() would print. The caller frees it. */
char *text__escape(const char *text, size_t limit);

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
