/* SPDX-License-Identifier: GPL-2.0 */
/* Windows that open over a screen. Each call returns when its window is closed. */
#pragma once

#include "lib/strlist.h"
#include "ui/tui/screen.h"

/* Draws a frame in the middle of @area, with as much of @height and @width inside as fits. */
struct area window__frame(struct area area, const char *title, size_t height, size_t width);

/* Shows @paragraphs, wrapped to the window. */
void window__text(struct screen *below, const char *title, const struct strlist *paragraphs);
/* Starts on item @first. Returns the index of the chosen one, or -1. */
int window__menu(struct screen *below, const char *title, const struct strlist *items,
		 size_t first);
/* Returns what was typed, for the caller to free, or NULL if the user backed out. */
char *window__prompt(struct screen *below, const char *title);
/* Lists the keys of @screen. */
void window__keys_of(struct screen *below, const struct screen *screen);

/* For key tables: the list of a screen's keys, and a menu of those that are `in_menu`. */
void window__keys(struct screen *screen, int unused);
void window__actions(struct screen *screen, int unused);
