// SPDX-License-Identifier: GPL-2.0
#include "ui/view/view-state.h"

#include "calltree/row-survey.h"
#include "lib/atomic-file.h"

PRINTF_LIKE(2, 3) static void view__say(struct view *view, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	view->message = xvasprintf(format, args);
	va_end(args);
}

static const char *refuse_event(struct view *view)
{
	return view__nr_events(view) > 1 ? NULL : "There is no other event";
}

static void next_event(struct view *view)
{
	view__show_event(view, (view->event + 1) % view__nr_events(view));
}

static void previous_event(struct view *view)
{
	view__show_event(view, (view->event ?: view__nr_events(view)) - 1);
}

static void view__move_sort(struct view *view, size_t step)
{
	const struct perf_hpp_list *list = view__columns(view);
	size_t column = list->sort_column;

	do
		column = (column + step) % list->columns.len;
	while (list->columns.items[column].elided);
	view__sort(view, column, false);
}

static void sort_next(struct view *view)
{
	view__move_sort(view, 1);
}

static void sort_previous(struct view *view)
{
	view__move_sort(view, view__columns(view)->columns.len - 1);
}

static void reverse(struct view *view)
{
	view__sort(view, view__columns(view)->sort_column, !view__columns(view)->reversed);
}

static const char *refuse_method(struct view *view)
{
	if (view->result->nr_sides == 1)
		return "There is only one recording: 'perfdelta diff' compares two";
	if (compute__method(&view->opts.compute)->by_block)
		return "No other method compares program blocks";
	if (change_opts__need_method(&view->opts.change))
		return "--work and --normalize apply only to the method 'change'";
	return NULL;
}

static void next_method(struct view *view)
{
	static const char *const names[] = { "delta-abs", "delta", "ratio", "wdiff", "change" };
	const struct method *old = compute__method(&view->opts.compute);
	struct compute *compute = &view->opts.compute;
	struct error impossible;
	size_t place = 0;

	while (place < ARRAY_SIZE(names) - 1 && strcmp(names[place], old->name) != 0)
		place++;
	compute__parse(compute, names[(place + 1) % ARRAY_SIZE(names)], &impossible);
	if (compute->method == view->source.compare->compute.method)
		*compute = view->source.compare->compute; /* With the user's weights. */
	if (compute->method->judges == old->judges)
		view__change_method(view);
	else
		view__switch_result(view);
}

/* The index of the zoom into a dso or into a thread, or the number of zooms if there is none. */
static size_t view__find_zoom(const struct view *view, bool of_dso)
{
	size_t place = 0;

	while (place < view->zooms.len && (view->zooms.items[place].kind == NAME_DSO) != of_dso)
		place++;
	return place;
}

static void view__drop_zoom(struct view *view, size_t place)
{
	struct zoom *zoom = &view->zooms.items[place];

	free(zoom->text);
	memmove(zoom, zoom + 1, (--view->zooms.len - place) * sizeof(*zoom));
	view__rebuild(view);
}

static void view__toggle_zoom(struct view *view, enum name_kind kind)
{
	size_t place = view__find_zoom(view, kind == NAME_DSO);
	const struct name *name;

	if (place < view->zooms.len) {
		view__drop_zoom(view, place);
		return;
	}
	name = table__busiest(view__columns(view)->table, view->result, view__selected_row(view),
			      kind);
	if (!name) {
		view__say(view, "This row has no cost");
		return;
	}
	vector__push(&view->zooms, { kind, xstrdup(name->text) });
	view__select(view, view__selection(view));
	view__rebuild(view);
}

static const char *view__refuse_zoom(const struct view *view, bool of_dso)
{
	return view__nr_lines(view) || view__find_zoom(view, of_dso) < view->zooms.len ?
		       NULL :
		       "No row is selected";
}

static const char *refuse_zoom_dso(struct view *view)
{
	return view->result->names->missing_fields & NEED_DSO ?
		       "An input does not name its binaries" :
		       view__refuse_zoom(view, true);
}

static void zoom_dso(struct view *view)
{
	view__toggle_zoom(view, NAME_DSO);
}

static const char *refuse_zoom_thread(struct view *view)
{
	return view->opts.needs & (NEED_COMM | NEED_THREAD) ? view__refuse_zoom(view, false) :
							      "An input does not name its threads";
}

static void zoom_thread(struct view *view)
{
	view__toggle_zoom(view, view__thread_kind(view));
}

static const char *refuse_zoom_out(struct view *view)
{
	return view->zooms.len ? NULL : "The view is not zoomed";
}

static void zoom_out(struct view *view)
{
	view__drop_zoom(view, view->zooms.len - 1);
}

static void toggle_relative(struct view *view)
{
	view->opts.relative = !view->opts.relative;
	view__rebuild(view);
}

static const char *refuse_stacks(struct view *view)
{
	if (compute__method(&view->opts.compute)->by_block)
		return "Program blocks have no callers";
	if (view->result->names->missing_fields & NEED_STACK)
		return "Call trees need call stacks, which callgrind and cachegrind files lack";
	return view_source__has_stacks(&view->source) ?
		       NULL :
		       "There are no call stacks: record with 'perf record -g'";
}

static const char *refuse_inclusive(struct view *view)
{
	if (view__has_inclusive(view))
		return NULL;
	vector__for_each(view->source.profiles, profile)
		if ((*profile)->lacks & NEED_STACK && !(*profile)->has_call_graph)
			return "A cachegrind file has no calls: use 'valgrind --tool=callgrind'";
	return view->result->names->missing_fields & NEED_STACK ?
		       "In a callgrind file, only functions have inclusive costs: use '-s symbol'" :
		       refuse_stacks(view);
}

static void toggle_inclusive(struct view *view)
{
	view->opts.children = view->result->inclusive ? CHILDREN_OFF : CHILDREN_ON;
	view__switch_result(view);
}

static void toggle_callers(struct view *view)
{
	struct tree_view trees = tree_opts__view(&view->opts.trees, view->result->inclusive);

	view->opts.trees.direction = trees.direction == TREE_CALLERS ? TREE_CALLEES : TREE_CALLERS;
	view__change_trees(view);
}

static const char *refuse_fold(struct view *view)
{
	if (view__nr_lines(view) && view__fold(view, view__selection(view)) != FOLD_NONE)
		return NULL;
	return refuse_stacks(view) ?: "There is nothing below this line";
}

static void toggle_fold(struct view *view)
{
	listing__toggle_selection(view__listing(view));
}

#define UNFINISHED "There is more to unfold: press the key again to go on"

static void unfold_below(struct view *view)
{
	if (!listing__unfold_selection(view__listing(view)))
		view__say(view, UNFINISHED);
}

static void unfold_all(struct view *view)
{
	if (!listing__unfold_all(view__listing(view)))
		view__say(view, UNFINISHED);
	else if (view__listing(view)->lines.len == view__listing(view)->rows.len)
		view__say(
			view,
			"No row of %g%% or more can be unfolded: select a smaller one and press +",
			SLIGHT_PERCENT);
}

static void fold_all(struct view *view)
{
	listing__fold_all(view__listing(view));
}

static void print(struct view *view)
{
	struct ui_opts opts = *view->source.ui;
	unsigned int number = 0;
	char path[32];
	struct atomic_file draft;
	int failed;

	do {
		snprintf(path, sizeof(path), "perf.hist.%u", number++);
		failed = atomic_file__open(&draft, path, ATOMIC_FILE_NEW);
	} while (failed && errno == EEXIST);
	if (!failed) {
		opts.color = false;
		opts.width = 0;
		view->source.print(view__listing(view), view__title(view), &opts, draft.stream);
		failed = atomic_file__commit(&draft);
	}
	view__say(view, failed ? "%s: %m" : "%s written", path);
}

static const struct action {
	const char *description, *doing;
	void (*run)(struct view *view);
	const char *(*refuse)(struct view *view);
} actions[NR_VIEW_ACTIONS] = {
	[VIEW_NEXT_EVENT] = { "Next event", "Listing the event's rows", next_event, refuse_event },
	[VIEW_PREVIOUS_EVENT] = { "Previous event", "Listing the event's rows", previous_event,
				  refuse_event },
	[VIEW_SORT_NEXT] = { "Sort by the next column", "Sorting", sort_next, NULL },
	[VIEW_SORT_PREVIOUS] = { "Sort by the previous column", "Sorting", sort_previous, NULL },
	[VIEW_REVERSE] = { "Reverse the order", "Sorting", reverse, NULL },
	[VIEW_NEXT_METHOD] = { "Compare by the next method", "Comparing by the next method",
			       next_method, refuse_method },
	[VIEW_ZOOM_DSO] = { "Zoom into or out of the binary", "Zooming", zoom_dso,
			    refuse_zoom_dso },
	[VIEW_ZOOM_THREAD] = { "Zoom into or out of the thread", "Zooming", zoom_thread,
			       refuse_zoom_thread },
	[VIEW_ZOOM_OUT] = { "Zoom out", "Zooming out", zoom_out, refuse_zoom_out },
	[VIEW_TOGGLE_RELATIVE] = { "Switch 100% between all and the zoom",
				   "Working out the percentages", toggle_relative, NULL },
	[VIEW_TOGGLE_INCLUSIVE] = { "Switch between self and inclusive cost",
				    "Summing inclusive costs", toggle_inclusive, refuse_inclusive },
	[VIEW_TOGGLE_CALLERS] = { "Switch between callers and callees",
				  "Turning the call trees round", toggle_callers, refuse_stacks },
	[VIEW_TOGGLE_FOLD] = { "Unfold or fold the line", "Building the call tree", toggle_fold,
			       refuse_fold },
	[VIEW_UNFOLD_BELOW] = { "Unfold all below the line", "Building the call tree", unfold_below,
				refuse_fold },
	[VIEW_UNFOLD_ALL] = { "Unfold all", "Building the call trees", unfold_all, refuse_stacks },
	[VIEW_FOLD_ALL] = { "Fold all", "Folding", fold_all, refuse_stacks },
	[VIEW_PRINT] = { "Print the view to perf.hist.N", "Printing", print, NULL },
};

const char *view_action__describe(enum view_action action)
{
	return actions[action].description;
}

const char *view__doing(const struct view *view, enum view_action action)
{
	if (action == VIEW_TOGGLE_INCLUSIVE && view->result->inclusive)
		return "Summing self costs";
	return actions[action].doing;
}

const char *view__refusal(struct view *view, enum view_action action)
{
	return actions[action].refuse ? actions[action].refuse(view) : NULL;
}

const char *view__act(struct view *view, enum view_action action)
{
	const char *refusal = view__refusal(view, action);

	if (refusal)
		return refusal;
	free(steal(view->message));
	actions[action].run(view);
	return view->message;
}
