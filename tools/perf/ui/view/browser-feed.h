/* SPDX-License-Identifier: GPL-2.0 */
/* The other end of a browser: how a command makes one, and how its load reaches it. */
#pragma once

#include "ui/view/browser.h"

/* The browser borrows all of it. */
struct browser_opts {
	const struct strlist *paths;
	struct view_source source; /* Without its profiles and state. */
	/* Runs on the loading thread, and offers a profile of every input unless it fails. */
	int (*load)(struct browser *browser, void *context, struct error *err);
	/* See browser__input_args(). It is called while the load may go on. */
	int (*input_args)(size_t input, struct strlist *args, void *context, struct error *err);
	/* See browser__abandon(). Returns the exit status, and must free nothing. */
	int (*conclude)(struct browser *browser, void *context);
	void *context;
};

struct browser *browser__new(const struct browser_opts *opts);
/* Must not be called while the browser is loading. Accepts NULL. */
void browser__delete(struct browser *browser);
DEFINE_SCOPED(browser)

/* For the load. It takes @profile, in the place of any earlier one of that input. */
void browser__offer(struct browser *browser, size_t input, struct profile *profile, bool is_final);
void browser__report(struct browser *browser, struct browser_progress progress);

struct browser_outcome {
	int failure; /* Of the load or the view. */
	bool is_loading; /* The load goes on, so nothing that it uses may be freed. */
	const struct profiles *profiles; /* The latest. All are NULL until all have come. */
};

/* For when the front end has ended. It does not wait. On failure it fills @err. */
struct browser_outcome browser__finish(struct browser *browser, struct error *err);
