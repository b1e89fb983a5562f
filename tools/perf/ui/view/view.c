// SPDX-License-Identifier: GPL-2.0
#include "ui/view/view-state.h"

#include "compare/build.h"
#include "hist/missing-fields.h"
#include "ui/columns/tree-branches.h"
#include "ui/notes/findings.h"
#include "ui/notes/gate.h"
#include "ui/notes/notes.h"

static const char *keep(char **place, char *text)
{
	free(*place);
	return *place = text;
}

static size_t view_source__nr_sides(const struct view_source *source)
{
	size_t count = source->profiles->len;

	return source->sides ? source->sides[count - 1] + 1 : count;
}

bool view_source__has_stacks(const struct view_source *source)
{
	if (compute__method(&source->compare->compute)->by_block)
		return false;
	vector__for_each(source->profiles, profile)
		if ((*profile)->lacks & NEED_STACK)
			return false;
	vector__for_each(source->profiles, profile)
		if ((*profile)->stacks.len)
			return true;
	return false;
}

bool view__has_inclusive(const struct view *view)
{
	struct error why_not;

	if (!(view->result->names->missing_fields & NEED_STACK))
		return view_source__has_stacks(&view->source);
	vector__for_each(view->source.profiles, profile)
		if (profile__need_inclusive(*profile, &view->result->sort, &why_not))
			return false;
	return true;
}

/* The cost that the command line compares. */
static bool view_source__is_inclusive(const struct view_source *source)
{
	return compare_opts__children(source->compare, view_source__nr_sides(source),
				      view_source__has_stacks(source));
}

char *view_source__name(const struct view_source *source, char *const *paths, size_t count)
{
	CLEANUP(strlist__exit) struct strlist sides = { 0 };

	for (size_t first = 0, end; first < count; first = end) {
		for (end = first + 1; source->sides && end < count; end++)
			if (source->sides[end] != source->sides[first])
				break;
		if (end - first > 1)
			strlist__printf(&sides, "%s (+%zu)", paths[first], end - first - 1);
		else
			strlist__add(&sides, paths[first]);
	}
	return strlist__join(&sides, " vs ");
}

static void view__list_settings(const struct view *view, struct strlist *parts)
{
	const struct result *result = view->result;

	strlist__add(parts, view__event_name(view, view->event));
	if (result->nr_sides > 1)
		strlist__add(parts, compute__method(&result->compute)->name);
	if (view__has_inclusive(view))
		strlist__add(parts, result->inclusive ? "inclusive" : "self");
	if (view_source__has_stacks(&view->source)) {
		struct tree_view trees = tree_opts__view(&view->opts.trees, result->inclusive);

		strlist__add(parts, tree_view__noun(&trees));
	}
	vector__for_each(&view->zooms, zoom)
		strlist__printf(parts, "%s %s", sort_key__of(zoom->kind)->name, zoom->text);
	if (view->opts.relative)
		strlist__add(parts, "relative");
	if (*view->search)
		strlist__printf(parts, "/%s", view->search);
}

static void view__write_title(struct view *view)
{
	CLEANUP(strlist__exit) struct strlist parts = { 0 };
	CLEANUP(strlist__exit) struct strlist paths = { 0 };
	const char *state = view->source.state;

	view__list_settings(view, &parts);
	vector__for_each(view->source.profiles, profile)
		strlist__add(&paths, (*profile)->path);

	AUTO_FREE char *name = view_source__name(&view->source, paths.items, paths.len);
	AUTO_FREE char *settings = strlist__join(&parts, ", ");

	keep(&view->title, state ? xasprintf("[%s] %s: %s", state, name, settings) :
				   xasprintf("%s: %s", name, settings));
}

static void view__write_notes(struct view *view)
{
	const struct result *result = view->result;

	strlist__exit(&view->notes);
	view->notes = (struct strlist){ 0 };
	if (view->source.ui->quiet)
		return;

	CLEANUP(notes__exit)
	struct notes notes = table__notes(view->tables.items[view->event], result);
	AUTO_FREE char *reason = result->gate ? result__gate_reason(result) : NULL;

	if (reason)
		strlist__printf(&view->notes, "Gate %s: %s",
				gate_outcome__name(result->gate->worst.outcome), reason);
	result__describe_findings(result, &view->notes);
	vector__for_each(&notes.above, note)
		strlist__add(&view->notes, *note);
	vector__for_each(&notes.below, note)
		strlist__add(&view->notes, *note);
}

/* Brings the current event's lines and texts up to date. */
static void view__show(struct view *view)
{
	struct listing *listing = view__listing(view);

	if (!listing->columns) {
		listing->columns = perf_hpp_list__new(view->result, view->tables.items[view->event],
						      &view->source.ui->columns);
		perf_hpp_list__choose_like(listing->columns, &view->sorted_by);
		listing->columns->reversed = view->reversed;
		row_sorter__sort(&listing->sorter, listing->columns);
		listing__list(listing, view->search);
	}
	view__write_title(view);
	view__write_notes(view);
}

/* Closes all but @spared, which may be NULL. */
static void view__close_listings(struct view *view, const struct listing *spared)
{
	vector__for_each(&view->listings, listing)
		if (listing != spared)
			listing__close(listing);
}

/* The trees can stay: their cells are worked out as they are drawn. */
void view__change_method(struct view *view)
{
	struct listing *listing = view__listing(view);

	view__close_listings(view, listing);
	listing__drop_columns(listing);
	result__compute(view->result, &view->opts.compute);
	view__show(view);
}

/* The sums stay, in the past results too. */
void view__change_trees(struct view *view)
{
	for (size_t i = 0; i < ARRAY_SIZE(view->past); i++)
		for (size_t j = 0; j < ARRAY_SIZE(view->past[i]); j++)
			listing__close(&view->past[i][j].listing);
	view__close_listings(view, NULL);
	view__show(view);
}

static void view__forget_results(struct view *view)
{
	for (size_t i = 0; i < ARRAY_SIZE(view->past); i++) {
		for (size_t j = 0; j < ARRAY_SIZE(view->past[i]); j++) {
			listing__close(&view->past[i][j].listing);
			result__delete(steal(view->past[i][j].result));
		}
	}
	view__close_listings(view, NULL);
	result__delete(steal(view->result));
}

static void view__adopt(struct view *view, struct result *result)
{
	view->result = result;
	view->tables.len = 0;
	vector__for_each(&result->tables, table)
		if (!table->dummy)
			vector__push(&view->tables, table);
	if (!view->tables.len)
		vector__push(&view->tables, result->tables.items);
	while (view->listings.len < view->tables.len)
		vector__push(&view->listings, { 0 });
	view->event = min(view->event, view->tables.len - 1);
	view__show(view);
}

/* Fills in the options that follow from the others, and from the inputs. */
static void view__settle(struct view *view, const struct view_source *source)
{
	const struct compare_opts *given = source->compare;
	struct compare_opts *opts = &view->opts;
	unsigned int lacks = 0;

	vector__for_each(source->profiles, profile)
		lacks |= (*profile)->lacks;
	opts->needs = given->needs | (VIEW_NEEDS & ~(lacks & (NEED_COMM | NEED_THREAD)));
	opts->trees.shown = given->trees.shown || view_source__has_stacks(source);
	opts->filters.zooms = view->zooms.items;
	opts->filters.nr_zooms = view->zooms.len;
	opts->change.brief = false;
	/* The gate speaks of what the command line asked for, and of nothing else. */
	opts->change.has_gate =
		given->change.has_gate && !view->zooms.len && opts->relative == given->relative &&
		(opts->children == CHILDREN_ON) == view_source__is_inclusive(source);
}

void view__rebuild(struct view *view)
{
	struct result *result;

	view__settle(view, &view->source);
	result = result__renew(view->result);
	view__forget_results(view);
	view__adopt(view, result);
}

static struct past_result *view__past(struct view *view, bool inclusive,
				      const struct compute *compute)
{
	return &view->past[inclusive][compute__method(compute)->judges];
}

/* Summing inclusive costs and judging rows are slow, so each result is kept for the way back. */
void view__switch_result(struct view *view)
{
	struct past_result *left =
		view__past(view, view->result->inclusive, &view->result->compute);
	struct past_result *wanted =
		view__past(view, view->opts.children == CHILDREN_ON, &view->opts.compute);
	struct listing *listing = view__listing(view);

	view__close_listings(view, listing);
	listing__drop_columns(listing);
	listing__move(&left->listing, listing);
	left->result = view->result;
	left->event = view->event;

	view__settle(view, &view->source);
	if (!wanted->result) {
		view__adopt(view, result__renew(left->result));
		return;
	}
	listing__move(&view->listings.items[wanted->event], &wanted->listing);
	result__compute(wanted->result, &view->opts.compute);
	view__adopt(view, steal(wanted->result));
}

int view__refresh(struct view *view, const struct view_source *source, struct error *err)
{
	struct result *result;

	view__settle(view, source);
	result = result__new(source->profiles, source->sides, &view->opts, err);
	if (!result)
		return -EINVAL;
	if (!result->tables.len) {
		result__delete(result);
		return error__set(err, -EINVAL,
				  "%s: it has no events, so there is nothing to browse",
				  source->profiles->items[0]->path);
	}
	/* The top row of a few first samples must not drag the screen down as it falls. */
	vector__for_each(&view->listings, listing)
		if (!listing->state.is_chosen)
			listing->state.selected_line = 0;
	view->source = *source;
	view__forget_results(view);
	view__adopt(view, result);
	return 0;
}

struct view *view__new(const struct view_source *source, struct error *err)
{
	SCOPED(view) view = xcalloc(1, sizeof(*view));

	view->opts = *source->compare;
	view->opts.children = view_source__is_inclusive(source) ? CHILDREN_ON : CHILDREN_OFF;
	view->opts.trees.has_limit = true; /* By default 0: a small row too can be unfolded. */
	view->search = xstrdup("");
	return view__refresh(view, source, err) ? NULL : steal(view);
}

void view__delete(struct view *view)
{
	if (!view)
		return;
	view__forget_results(view);
	vector__for_each(&view->listings, listing)
		listing__exit(listing);
	vector__exit(&view->listings);
	vector__exit(&view->tables);
	vector__for_each(&view->zooms, zoom)
		free(zoom->text);
	vector__exit(&view->zooms);
	strlist__exit(&view->notes);
	free(view->search);
	free(view->title);
	free(view->message);
	free(view->label);
	free(view->branches);
	free(view);
}

size_t view__nr_events(const struct view *view)
{
	return view->tables.len;
}

const char *view__event_name(const struct view *view, size_t event)
{
	return view->tables.items[event]->name;
}

size_t view__event(const struct view *view)
{
	return view->event;
}

void view__show_event(struct view *view, size_t event)
{
	if (event == view->event)
		return;
	view->event = event;
	view__show(view);
}

struct perf_hpp_list *view__columns(const struct view *view)
{
	return view__listing(view)->columns;
}

const struct perf_hpp_fmt *view__tree_column(const struct view *view)
{
	return perf_hpp_list__last(view__columns(view));
}

/* The other events follow when they are next shown. */
static void view__relist(struct view *view)
{
	view__close_listings(view, view__listing(view));
	listing__list(view__listing(view), view->search);
	view__write_title(view);
}

void view__sort(struct view *view, size_t column, bool reversed)
{
	struct perf_hpp_list *columns = view__columns(view);

	if (column != columns->sort_column)
		view->sorted_by = columns->columns.items[column];
	columns->sort_column = column;
	columns->reversed = view->reversed = reversed;
	row_sorter__sort(&view__listing(view)->sorter, columns);
	view__relist(view);
}

void view__search(struct view *view, const char *text)
{
	keep(&view->search, xstrdup(text));
	view__relist(view);
}

const char *view__searched(const struct view *view)
{
	return view->search;
}

size_t view__nr_lines(const struct view *view)
{
	return view__listing(view)->lines.len;
}

static const struct listing_line *view__line(const struct view *view, size_t line)
{
	return &view__listing(view)->lines.items[line];
}

void view__cell(struct view *view, size_t line, const struct perf_hpp_fmt *fmt,
		struct hpp_cell *cell)
{
	const struct listing_line *own = view__line(view, line);

	if (!own->node || !fmt->is_key)
		perf_hpp_fmt__cell(fmt, own->node ? own->node->row : own->row, cell);
	else if (fmt == view__tree_column(view))
		*cell = (struct hpp_cell){ .name = keep(&view->label,
							call_tree__label(own->tree, own->node)) };
	else
		*cell = (struct hpp_cell){ .name = "" };
}

const char *view__branches(struct view *view, size_t line)
{
	const struct call_node *node = view__line(view, line)->node;
	CLEANUP(tree_branches__exit) struct tree_branches branches = { 0 };

	return node ? keep(&view->branches, xstrdup(tree_branches__of(&branches, node))) : "";
}

size_t view__depth(const struct view *view, size_t line)
{
	const struct call_node *node = view__line(view, line)->node;

	return node ? node->depth : 0;
}

enum fold view__fold(struct view *view, size_t line)
{
	if (!listing__has_children(view__listing(view), view__line(view, line)))
		return FOLD_NONE;
	return listing__is_open(view__listing(view), view__line(view, line)) ? FOLD_OPEN :
									       FOLD_CLOSED;
}

size_t view__selection(const struct view *view)
{
	return view__listing(view)->selection;
}

void view__select(struct view *view, size_t line)
{
	listing__select(view__listing(view), line);
}

const struct row *view__selected_row(const struct view *view)
{
	return view__nr_lines(view) ? view__line(view, view__selection(view))->row : NULL;
}

const char *view__title(const struct view *view)
{
	return view->title;
}

const struct strlist *view__notes(const struct view *view)
{
	return &view->notes;
}

const struct strlist *view__warnings(const struct view *view)
{
	static const struct strlist none;

	return view->source.ui->quiet ? &none : &view->result->warnings;
}

const struct result *view__result(const struct view *view)
{
	return view->result;
}

const char *view__why_empty(const struct view *view)
{
	if (*view->search)
		return "No row matches the search. Esc clears it.";
	if (view->zooms.len)
		return "No rows: this event has no samples in the zoom. Esc zooms out.";
	if (result__is_filtered(view->result))
		return "No rows: no sample passes the filters.";
	if (view__columns(view)->table->nr_small_rows)
		return "No rows: all are below --percent-limit.";
	return "No rows for this event.";
}
