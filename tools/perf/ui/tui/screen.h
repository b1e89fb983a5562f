/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A screen takes the keys until it is closed. One that opens another, or a window, waits in that
 * call. Everything is drawn anew after each key, and S-Lang sends only what has changed.
 */
#pragma once

#include "lib/alloc.h"
#include "ui/tui/scroller.h"

/* The struct of @type whose first member is @screen. */
#define screen__owner(screen, type) ((struct type *)(screen))

struct screen;

/* A row of a key table, from which the help line, the ? window and the menu are made too. */
struct binding {
	int keys[3]; /* A row without any ends the table. */
	const char *hint; /* A word for the help line, if it is to stand there. */
	const char *help; /* If NULL, the screen's `describe` gives it. */
	void (*act)(struct screen *screen, int argument);
	/* Optional: whether the help line and the menu offer it now. The key works regardless. */
	bool (*applies)(struct screen *screen, int argument);
	int argument;
	bool in_menu;
	bool only_changes_view; /* It opens no window and writes no file, so q need not wait for it.
				 */
};

struct screen_ops {
	/* @area is all but the help line. */
	void (*draw)(struct screen *screen, struct area area);
	const struct binding *bindings;
	/* Optional: gets the keys that are not bound, which else go to the scroller. */
	void (*other_key)(struct screen *screen, int key);
	/* Optional: called many times a second. Returns whether to draw again. */
	bool (*tick)(struct screen *screen);
	const char *(*describe)(int argument);
	/* Optional: ends the program, if the user quits while a task runs over this screen. */
	void (*abandon)(struct screen *screen);
	int tick_ms; /* Optional: the time between ticks. */
	bool is_window; /* The screen below shows around it. */
};

struct screen {
	const struct screen_ops *ops;
	struct screen *below;
	struct scroller scroller;
	char *message; /* Stands in for the help line until the next key. */
	bool closed;
};

/*
 * Shows @screen over @below, which may be NULL, until it is closed. Ctrl-C closes them all, unless
 * it has a binding that applies.
 */
void screen__run(struct screen *screen, struct screen *below);
/* Draws it with its help line, but does not yet send that to the terminal. */
void screen__draw_whole(struct screen *screen);
/* Closes it and all below it. */
void screen__close_all(struct screen *screen);
/* NULL if @key has none. */
const struct binding *screen__binding(const struct screen *screen, int key);
PRINTF_LIKE(2, 3) void screen__say(struct screen *screen, const char *format, ...);

#define screen__for_each_binding(screen, binding) \
	for (const struct binding *binding = (screen)->ops->bindings; binding->keys[0]; binding++)

/* For key tables. */
void screen__close(struct screen *screen, int unused);

static inline bool binding__applies(const struct binding *binding, struct screen *screen)
{
	return !binding->applies || binding->applies(screen, binding->argument);
}

/* Such as "Enter" or "q". The caller frees it. */
char *key__name(int key);
