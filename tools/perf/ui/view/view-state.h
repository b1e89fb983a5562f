/* SPDX-License-Identifier: GPL-2.0 */
/* Only for the files that make up the view. */
#pragma once

#include "ui/view/view-lines.h"
#include "ui/view/view.h"

/* A result that was shown before, with what its listing of one event had found out. */
struct past_result {
	struct result *result;
	size_t event;
	struct listing listing; /* Without columns or state. */
};

struct view {
	struct view_source source;
	struct compare_opts opts; /* A shallow copy of the source's, as the actions left it. */
	VECTOR(struct zoom) zooms; /* The latest last. The options borrow them. */
	struct result *result;
	struct past_result past[2][2]; /* By whether it is inclusive, and whether it judges. */

	VECTOR(const struct table *) tables; /* By event. */
	/* By event too. The list never shrinks, and each listing is opened when it is first shown.
	 */
	VECTOR(struct listing) listings;
	size_t event;

	struct perf_hpp_fmt sorted_by; /* Without a kind: the column that the options chose. */
	bool reversed;
	char *search;

	char *title, *message, *label, *branches;
	struct strlist notes;
};

static inline struct listing *view__listing(const struct view *view)
{
	return &view->listings.items[view->event];
}

/* After a change of method that leaves the result's sums and notes as they are. */
void view__change_method(struct view *view);
/* After a switch between self and inclusive cost, or to or from a method that judges. */
void view__switch_result(struct view *view);
/* After a switch between callers and callees. */
void view__change_trees(struct view *view);
/* After any other change. */
void view__rebuild(struct view *view);
/* NAME_PID or NAME_COMM: how a thread is best known. */
enum name_kind view__thread_kind(const struct view *view);
/* Whether there can be call trees. */
bool view_source__has_stacks(const struct view_source *source);
/* Whether there can be inclusive costs. A callgrind file has them without stacks. */
bool view__has_inclusive(const struct view *view);
