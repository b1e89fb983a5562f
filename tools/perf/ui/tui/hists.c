// SPDX-License-Identifier: GPL-2.0
/* The main screen: a title, notes, the table, and the keys that act on the view. */
#include "ui/tui/hists.h"

#include "ui/tui/annotate.h"
#include "ui/tui/heading.h"
#include "ui/tui/scripts.h"
#include "ui/tui/table.h"
#include "ui/tui/waiting.h"
#include "ui/tui/windows.h"
#include "ui/view/request.h"
#include "ui/view/view-subject.h"

struct hists_screen {
	struct screen screen;
	struct browser *browser;
};

static struct view *view_of(struct screen *screen)
{
	return browser__view(screen__owner(screen, hists_screen)->browser);
}

static void hists_screen__draw(struct screen *screen, struct area area)
{
	struct view *view = view_of(screen);
	size_t nr_warnings = view__warnings(view)->len;
	AUTO_FREE char *warnings =
		xasprintf("%zu warning%s", nr_warnings, nr_warnings > 1 ? "s" : "");

	title__draw(area__pen(area, 0), view__title(view), nr_warnings ? warnings : "",
		    view__selection(view) + 1, view__nr_lines(view));
	tui__draw_table(view, &screen->scroller, notes__draw(area, view__notes(view)));
}

static void hists_screen__move(struct screen *screen, int key)
{
	if (scroller__handle_key(&screen->scroller, key))
		view__select(view_of(screen), screen->scroller.cursor);
}

static bool hists_screen__tick(struct screen *screen)
{
	struct browser *browser = screen__owner(screen, hists_screen)->browser;
	enum browser_news news = browser__poll(browser);

	if (news == BROWSER_DELIVERED)
		screen__await(screen, browser__update(browser));
	screen->closed |= news == BROWSER_FAILED;
	return news != BROWSER_UNCHANGED;
}

static const char *describe(int action)
{
	return view_action__describe(action);
}

static bool can_act(struct screen *screen, int action)
{
	return !view__refusal(view_of(screen), action);
}

static void carry_out(struct screen *screen, struct view_request request)
{
	screen__await(screen, view_request__task(&request, view_of(screen)));
	if (request.message)
		screen__say(screen, "%s", request.message);
}

static void act(struct screen *screen, int action)
{
	carry_out(screen, (struct view_request){ REQUEST_ACTION, .action = action });
}

static bool is_function(struct screen *screen, int unused)
{
	return view__selected_function(view_of(screen));
}

/* The side to set against the baseline, or 0 if that is alone. -1 if the user backs out. */
static int choose_side(struct screen *screen, const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist paths = { 0 };
	int choice;

	if (result->nr_sides <= MAX_ANNOTATED_SIDES)
		return (int)result->nr_sides - 1;
	vector__for_each(&result->inputs, input)
		if (input->side > paths.len)
			strlist__add(&paths, input->profile->path);
	choice = window__menu(screen, "Compare the baseline with", &paths, 0);
	return choice < 0 ? choice : choice + 1;
}

static void annotate(struct screen *screen, int unused)
{
	struct view *view = view_of(screen);
	const struct result *result = view__result(view);
	const struct name *function = view__selected_function(view),
			  *dso = view__selected_dso(view);
	struct annotate_opts defaults = { 0 };
	const struct annotator annotator = { result, view__columns(view)->table, &defaults };
	int side = function ? choose_side(screen, result) : -1;

	if (!function)
		screen__say(screen, "No function is selected.");
	if (side < 0)
		return;

	struct annotate_target target = { .symbol = function - result->names->all.items,
					  .dso = dso ? dso - result->names->all.items : NO_NAME,
					  .side = side };

	annotator__open(&annotator, &target, screen);
}

static void enter(struct screen *screen, int unused)
{
	if (is_function(screen, 0))
		annotate(screen, 0);
	else if (can_act(screen, VIEW_TOGGLE_FOLD))
		act(screen, VIEW_TOGGLE_FOLD);
	else
		window__actions(screen, 0);
}

static void search_for(struct screen *screen, const char *text)
{
	carry_out(screen, (struct view_request){ REQUEST_SEARCH, .text = text });
}

static void search(struct screen *screen, int unused)
{
	AUTO_FREE char *text = window__prompt(screen, "Show the rows that contain");

	if (text)
		search_for(screen, text);
}

static bool can_go_back(struct screen *screen, int unused)
{
	return *view__searched(view_of(screen)) || can_act(screen, VIEW_ZOOM_OUT);
}

/* One Esc too many should not throw away a recording that came through a pipe. */
static void go_back(struct screen *screen, int unused)
{
	const struct strlist answers = { (char *[]){ "Quit", "Stay" }, .len = 2 };

	if (*view__searched(view_of(screen)))
		search_for(screen, "");
	else if (can_act(screen, VIEW_ZOOM_OUT))
		act(screen, VIEW_ZOOM_OUT);
	else if (window__menu(screen, "Leave the browser?", &answers, 0) == 0)
		screen->closed = true;
}

static void choose_sort(struct screen *screen, int unused)
{
	const struct perf_hpp_list *list = view__columns(view_of(screen));
	AUTO_FREE size_t *columns = xcalloc(list->columns.len, sizeof(*columns));
	CLEANUP(strlist__exit) struct strlist headers = { 0 };
	size_t current = 0;
	int choice;

	for (size_t i = 0; i < list->columns.len; i++) {
		if (list->columns.items[i].elided)
			continue;
		if (i == list->sort_column)
			current = headers.len;
		columns[headers.len] = i;
		strlist__add(&headers, perf_hpp_fmt__heading(&list->columns.items[i]));
	}
	choice = window__menu(screen, "Sort by", &headers, current);
	if (choice >= 0)
		carry_out(screen, (struct view_request){ REQUEST_SORT, .column = columns[choice] });
}

static void show_notes(struct screen *screen, int unused)
{
	CLEANUP(strlist__exit) struct strlist lines = { 0 };

	strlist__add(&lines, view__title(view_of(screen)));
	vector__for_each(view__notes(view_of(screen)), note)
		strlist__add(&lines, *note);
	window__text(screen, "About this table", &lines);
}

static bool has_warnings(struct screen *screen, int unused)
{
	return view__warnings(view_of(screen))->len;
}

static void show_warnings(struct screen *screen, int unused)
{
	CLEANUP(strlist__exit) struct strlist lines = { 0 };

	vector__for_each(view__warnings(view_of(screen)), warning) {
		if (lines.len)
			strlist__add(&lines, "");
		strlist__add(&lines, *warning);
	}
	if (lines.len)
		window__text(screen, "Warnings", &lines);
	else
		screen__say(screen, "There are no warnings.");
}

/* Callgrind and cachegrind files hold only sums. */
static bool has_samples(struct screen *screen, int unused)
{
	vector__for_each(&view__result(view_of(screen))->inputs, input)
		if (!(input->profile->lacks & NEED_STACK))
			return true;
	return false;
}

static void run_script(struct screen *screen, int unused)
{
	if (has_samples(screen, 0))
		scripts__browse(screen, screen__owner(screen, hists_screen)->browser);
	else
		screen__say(screen, "Scripts cannot read callgrind or cachegrind files.");
}

#define ACTION(action)                                        \
	.act = act, .applies = can_act, .argument = (action), \
	.only_changes_view = (action) != VIEW_PRINT

/* The help line takes its hints in this order, for as long as they fit. */
static const struct binding bindings[] = {
	{ { '?', 'h', KEY_F1 }, "help", "Show these keys", .act = window__keys },
	{ { 'q' }, "quit", "Quit (also Ctrl-C)", .act = screen__close },
	{ { KEY_ESCAPE },
	  "back",
	  "Clear the search or undo the last zoom",
	  go_back,
	  .applies = can_go_back },
	{ { 'w' }, "warnings", "Show the warnings", show_warnings, has_warnings, .in_menu = true },
	{ { KEY_TAB }, "event", ACTION(VIEW_NEXT_EVENT), .in_menu = true },
	{ { KEY_BACKTAB }, ACTION(VIEW_PREVIOUS_EVENT) },
	{ { 'a' },
	  "annotate",
	  "Annotate the function: cost by line",
	  annotate,
	  is_function,
	  .in_menu = true },
	{ { '/' }, "search", "Search the rows for a text", search, .in_menu = true },
	{ { 's' }, "sort", "Choose the column to sort by", choose_sort, .in_menu = true },
	{ { '>' }, ACTION(VIEW_SORT_NEXT) },
	{ { '<' }, ACTION(VIEW_SORT_PREVIOUS) },
	{ { 'R' }, ACTION(VIEW_REVERSE), .in_menu = true },
	{ { 'm' }, "menu", "Show a menu of actions for this line", .act = window__actions },
	{ { KEY_ENTER }, NULL, "Annotate a function, or fold another line", .act = enter },
	{ { '+' }, "fold", ACTION(VIEW_TOGGLE_FOLD) },
	{ { 'e' }, ACTION(VIEW_UNFOLD_BELOW), .in_menu = true },
	{ { 'E' }, ACTION(VIEW_UNFOLD_ALL), .in_menu = true },
	{ { 'C' }, ACTION(VIEW_FOLD_ALL), .in_menu = true },
	{ { 'g' }, ACTION(VIEW_TOGGLE_CALLERS), .in_menu = true },
	{ { 'c' }, "method", ACTION(VIEW_NEXT_METHOD), .in_menu = true },
	{ { 'd' }, "binary", ACTION(VIEW_ZOOM_DSO), .in_menu = true },
	{ { 't' }, "thread", ACTION(VIEW_ZOOM_THREAD), .in_menu = true },
	{ { 'F' }, ACTION(VIEW_TOGGLE_RELATIVE), .in_menu = true },
	{ { 'I' }, "inclusive", ACTION(VIEW_TOGGLE_INCLUSIVE), .in_menu = true },
	{ { 'i' }, NULL, "Show the whole title and all notes", show_notes, .in_menu = true },
	{ { 'P' }, "print", ACTION(VIEW_PRINT), .in_menu = true },
	{ { 'r' },
	  "script",
	  "Run a script, or list the samples",
	  run_script,
	  has_samples,
	  .in_menu = true },
	{},
};

void hists_screen__run(struct screen *below, struct browser *browser)
{
	static const struct screen_ops ops = { .draw = hists_screen__draw,
					       .bindings = bindings,
					       .other_key = hists_screen__move,
					       .tick = hists_screen__tick,
					       .describe = describe };
	struct hists_screen hists = { .screen.ops = &ops, .browser = browser };

	screen__run(&hists.screen, below);
}
