/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a browser shows. A front end turns input into actions, and draws what it then finds here.
 *
 * All that the view hands out is its own, and lasts until the next call that changes the view.
 * Any text may quote a recording, so it needs escaping. One thread at a time.
 *
 * Reading the view and moving the selection are quick. An action, a sort, a search or another event
 * may take long, so a front end leaves these to a worker: see request.h.
 */
#pragma once

#include "ui/opts.h"

struct listing;
struct view;

/* What a view is made from. It borrows all of it. */
struct view_source {
	const struct profiles *profiles;
	const unsigned int *sides; /* As for result__new(). */
	const struct compare_opts *compare;
	const struct ui_opts *ui;
	/* For VIEW_PRINT. */
	void (*print)(const struct listing *listing, const char *title, const struct ui_opts *opts,
		      FILE *out);
	const char *state; /* A word for the title, such as "live", or NULL. */
};

/* Such as "old.data vs new.data", from the path of each input. The caller frees it. */
char *view_source__name(const struct view_source *source, char *const *paths, size_t count);

/* For load_opts.needs: what the actions need, beyond what the options ask for. */
#define VIEW_NEEDS (NEED_COMM | NEED_THREAD | NEED_DSO | NEED_SYMBOL | NEED_STACK)

/* If no event pairs, fills @err and returns NULL. */
struct view *view__new(const struct view_source *source, struct error *err);
/* Shows other profiles of the same inputs in the same way. A failure changes nothing. */
int view__refresh(struct view *view, const struct view_source *source, struct error *err);
void view__delete(struct view *view); /* Accepts NULL. */
DEFINE_SCOPED(view)

enum view_action {
	VIEW_NEXT_EVENT,
	VIEW_PREVIOUS_EVENT,
	VIEW_SORT_NEXT, /* By the column to the right. */
	VIEW_SORT_PREVIOUS,
	VIEW_REVERSE,
	VIEW_NEXT_METHOD,
	VIEW_ZOOM_DSO, /* Into the selected row's, or back out of it. */
	VIEW_ZOOM_THREAD,
	VIEW_ZOOM_OUT, /* Of the latest zoom. */
	VIEW_TOGGLE_RELATIVE,
	VIEW_TOGGLE_INCLUSIVE,
	VIEW_TOGGLE_CALLERS,
	VIEW_TOGGLE_FOLD, /* Of the selected line. */
	VIEW_UNFOLD_BELOW, /* The selected line, and all below it. */
	VIEW_UNFOLD_ALL,
	VIEW_FOLD_ALL,
	VIEW_PRINT, /* To perf.hist.N in the current directory. */
	NR_VIEW_ACTIONS
};

/* A few words for a menu or a help screen, such as "Zoom into or out of the binary". */
const char *view_action__describe(enum view_action action);
/* Why @action would do nothing now, or NULL if it applies. */
const char *view__refusal(struct view *view, enum view_action action);
/* Returns a line for the user, such as that refusal or the file that was written, or NULL. */
const char *view__act(struct view *view, enum view_action action);
/* What to tell the user while @action runs, such as "Summing inclusive costs". */
const char *view__doing(const struct view *view, enum view_action action);

/* There is at least one event. Each keeps its own selection and folds. */
size_t view__nr_events(const struct view *view);
const char *view__event_name(const struct view *view, size_t event);
size_t view__event(const struct view *view);
void view__show_event(struct view *view, size_t event);

/*
 * The columns of the current event. Leave out the elided ones. A front end may change their
 * widths; any action may replace the list.
 */
struct perf_hpp_list *view__columns(const struct view *view);
/* The last column that is shown. Call trees hang from it. */
const struct perf_hpp_fmt *view__tree_column(const struct view *view);
/* Unless @reversed, figures fall and names rise. The list says how it is sorted now. */
void view__sort(struct view *view, size_t column, bool reversed);

/* Keeps the rows that have @text in a key, in either case. "" keeps all. */
void view__search(struct view *view, const char *text);
const char *view__searched(const struct view *view);

/* A line is a row, a further program block of one, or a node of its call tree. */
size_t view__nr_lines(const struct view *view);
/* A node's line has its function in the tree column, and no other key. Until the next call. */
void view__cell(struct view *view, size_t line, const struct perf_hpp_fmt *fmt,
		struct hpp_cell *cell);
/* The tree lines that stand before a node's name, or "" for a row. Valid until the next call. */
const char *view__branches(struct view *view, size_t line);
/* 0 for a row, 1 for its children, and so on. */
size_t view__depth(const struct view *view, size_t line);

enum fold { FOLD_NONE, FOLD_CLOSED, FOLD_OPEN };

/* FOLD_NONE exactly if unfolding it would show nothing. Ask only of the lines that are drawn. */
enum fold view__fold(struct view *view, size_t line);

/* 0 if there are no lines. It stays on its row or node through every change that keeps that. */
size_t view__selection(const struct view *view);
void view__select(struct view *view, size_t line); /* Past the end is the last. */
/* The row that the selected line belongs to, or NULL. */
const struct row *view__selected_row(const struct view *view);

/* Such as "[live] old.data vs -: cpu-clock, delta-abs, self, callers, dso libc.so.6". */
const char *view__title(const struct view *view);
/* What to show in place of the table if it has no lines. */
const char *view__why_empty(const struct view *view);
/* The # lines of the current event's table, without the #. */
const struct strlist *view__notes(const struct view *view);
/* Empty with -q. */
const struct strlist *view__warnings(const struct view *view);
/* For its inputs, keys and names. */
const struct result *view__result(const struct view *view);
