/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an interactive front end is given. It starts its screen, calls browser__start(), and then
 * browser__poll() about ten times a second. It may return at any time, even during the load.
 */
#pragma once

#include "ui/view/view.h"
#include "ui/view/worker.h"

struct browser;

/*
 * The form of a front end, such as tui__browse(). Once the user quits or the load has failed, it
 * gives the screen back and returns 0; the command reports a failed load. Without a terminal or
 * display it fills @err and returns a negative errno, before browser__start(): a table is printed.
 */
typedef int browse_fn(struct browser *browser, struct error *err);

/* Loads the inputs on a thread of its own, which takes no signals. */
void browser__start(struct browser *browser);

enum browser_news {
	BROWSER_LOADING, /* There is no view yet: see browser__progress(). */
	BROWSER_UNCHANGED,
	BROWSER_DELIVERED, /* There are new profiles: run browser__update(). */
	BROWSER_FAILED, /* Return. */
};

/* Never waits for the load. Do not call it while a task runs. */
enum browser_news browser__poll(struct browser *browser);
/* The task that makes the view, or refreshes it: its events too may then be others. */
struct ui_task browser__update(struct browser *browser);
/* NULL until an update has succeeded, and the same from then on. */
struct view *browser__view(const struct browser *browser);
/* Ends the program, for a front end that has given the screen back while a task still runs. */
_Noreturn void browser__abandon(struct browser *browser);

struct browser_progress {
	uint64_t done, total; /* In bytes; the total is 0 if it is unknown. */
};

struct browser_progress browser__progress(struct browser *browser);
/* Such as "old.data vs new.data", for a title before there is a view. It needs escaping. */
const char *browser__name(const struct browser *browser);
/*
 * Adds the options with which a child of ours finds input number @input and its symbols. Fails if
 * that cannot be read again.
 */
int browser__input_args(const struct browser *browser, size_t input, struct strlist *args,
			struct error *err);
/* For `color`, which is off with NO_COLOR or --stdio-color=never. */
const struct ui_opts *browser__ui(const struct browser *browser);
