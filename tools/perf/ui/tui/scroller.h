/* SPDX-License-Identifier: GPL-2.0 */
/* Which lines of a long list are on the screen. Its work does not grow with the list. */
#pragma once

#include "ui/tui/pen.h"

#define SIDE_STEP 8 /* The columns that Left and Right move by. */

/* All zeros is the start of a list with a cursor. */
struct scroller {
	size_t len, cursor; /* The owner may set both: they are made to agree when drawn. */
	size_t top, height;
	size_t left, max_left; /* Columns scrolled out of view, and how many may be. */
	bool no_cursor; /* Keys move the text itself. */
};

/* @pen spans the line, and marks it if it is the cursor's. It is not scrolled by `left`. */
typedef void (*draw_line_fn)(void *context, size_t index, struct pen *pen);

/* Settles `top` so that the cursor is among @height lines. Drawing does this too. */
void scroller__place(struct scroller *scroller, size_t height);
/* A list that does not fit gets a scroll bar in the last column of @area. */
void scroller__draw(struct scroller *scroller, struct area area, draw_line_fn draw, void *context);
/* False if @key is not one that moves. */
bool scroller__handle_key(struct scroller *scroller, int key);
