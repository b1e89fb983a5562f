// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/table.h"

#include "lib/text.h"
#include "ui/columns/shorten.h"

#define GAP 2 /* Before each column. The first holds the folding mark. */
#define MIN_NAME_WIDTH 18UL /* In a tree, after the branches. */
#define NAME_WIDTH_OVER_KEYS 30UL /* The other keys are hidden to leave the name this much. */
#define NAME_WIDTH_OVER_FIGURES 26UL /* Figures are hidden to leave it this much. */
#define MIN_SCROLLED_WIDTH 12 /* With less room than this for the keys, the figures scroll too. */
#define MIN_TREE_WIDTH 48 /* With less, a tree starts under the first key, and not the last. */

struct layout {
	struct view *view;
	const struct perf_hpp_list *list;
	struct perf_hpp_list fitted; /* A copy, for its widths. */
	size_t last, tree_start, first_scrolled; /* Columns. */
	bool whole_names;
	size_t skip, selected_indent;
	size_t widest; /* The width of the widest line so far, before shortening. */
};

static const char *const fold_marks[] = {
	[FOLD_NONE] = " ", [FOLD_CLOSED] = "+", [FOLD_OPEN] = "-"
};

static unsigned int hpp_cell__style(const struct hpp_cell *cell)
{
	static const unsigned int styles[NR_HPP_COLORS] = {
		[HPP_WARM] = STYLE_GREEN,
		[HPP_HOT] = STYLE_RED,
		[HPP_MORE] = STYLE_RED,
		[HPP_LESS] = STYLE_GREEN,
	};

	/* Next to a comparison, red and green must mean a direction and nothing else. */
	if (cell->is_baseline)
		return STYLE_PLAIN;
	return styles[cell->color] | (cell->is_large ? STYLE_BOLD : 0);
}

/* The first key that is shown. */
static size_t layout__first_key(const struct layout *layout)
{
	const struct perf_hpp_fmt *columns = layout->fitted.columns.items;
	size_t column = 0;

	while (column < layout->last && (!columns[column].is_key || columns[column].elided))
		column++;
	return column;
}

static bool layout__lacks_room(const struct layout *layout, size_t name_width, size_t width)
{
	size_t wanted = min(layout->list->columns.items[layout->last].width, name_width);

	return perf_hpp_list__offset(&layout->fitted, layout->last, GAP) + wanted > width;
}

/*
 * The last key names the row. To make room for it, this hides the other keys from the left, and
 * then figures from the right. The first figure and the sort column always stay.
 */
static void layout__fit(struct layout *layout, size_t width)
{
	struct perf_hpp_fmt *columns = layout->fitted.columns.items;
	size_t first_key = layout__first_key(layout);

	perf_hpp_list__fit(&layout->fitted, width, GAP);
	for (size_t i = first_key; i < layout->last; i++)
		columns[i].elided |= layout__lacks_room(layout, NAME_WIDTH_OVER_KEYS, width);
	for (size_t i = less(first_key, 1);
	     i && layout__lacks_room(layout, NAME_WIDTH_OVER_FIGURES, width); i--)
		columns[i].elided |= i != layout->list->sort_column;
}

static size_t layout__nr_hidden(const struct layout *layout)
{
	size_t count = 0;

	for (size_t i = 0; i < layout->last; i++)
		count += layout->fitted.columns.items[i].elided &&
			 !layout->list->columns.items[i].elided;
	return count;
}

static struct layout layout__init(struct view *view, size_t width, size_t left)
{
	const struct perf_hpp_list *list = view__columns(view);
	struct layout layout = { .view = view,
				 .list = list,
				 .fitted = *list,
				 .last = view__tree_column(view) - list->columns.items,
				 .whole_names = left,
				 .skip = less(left, SIDE_STEP) };
	size_t first_key;

	layout.fitted.columns = (typeof(list->columns)){ 0 };
	vector__append(&layout.fitted.columns, list->columns.items, list->columns.len);
	if (!layout.whole_names)
		layout__fit(&layout, width);

	first_key = layout__first_key(&layout);
	if (perf_hpp_list__offset(&layout.fitted, first_key, GAP) + MIN_SCROLLED_WIDTH <= width)
		layout.first_scrolled = first_key;
	layout.tree_start = layout.last;
	if (perf_hpp_list__offset(&layout.fitted, layout.last, GAP) + MIN_TREE_WIDTH > width)
		layout.tree_start = first_key;
	if (view__nr_lines(view))
		layout.selected_indent = text__width(view__branches(view, view__selection(view)));
	return layout;
}

/* Moves @pen to a column, and returns a pen for it. Column @final gets the rest of the line. */
static struct pen layout__field(const struct layout *layout, struct pen *pen, size_t column,
				size_t final)
{
	size_t width = layout->fitted.columns.items[column].width;
	struct pen field;

	if (column == layout->first_scrolled)
		pen->skip = layout->skip;
	if (layout->fitted.columns.items[column].elided)
		return (struct pen){ 0 };
	if (column == final)
		return pen__split(pen, pen->skip + pen->room);
	field = pen__split(pen, width);
	pen__pad(pen, GAP);
	return field;
}

/* Says so at the right end of the headings if Right would show more columns. */
static void layout__draw_hint(const struct layout *layout, struct pen pen)
{
	size_t count = layout__nr_hidden(layout);
	AUTO_FREE char *hint = xasprintf("%zu more column%s →", count, count > 1 ? "s" : "");
	size_t used = perf_hpp_list__offset(&layout->fitted, layout->last, GAP) +
		      text__width(layout->list->columns.items[layout->last].header) + GAP;

	if (!count || used + text__width(hint) > pen.room)
		return;
	pen.column += pen.room - text__width(hint);
	pen.room = text__width(hint);
	pen__write(&pen, STYLE_ACCENT, hint);
}

static void layout__draw_headings(const struct layout *layout, struct pen pen)
{
	pen.style = STYLE_UNDERLINE;
	pen__pad(&pen, GAP);
	for (size_t i = 0; i <= layout->last; i++) {
		const struct perf_hpp_fmt *fmt = &layout->list->columns.items[i];
		bool sorted = i == layout->list->sort_column;
		struct pen field = layout__field(layout, &pen, i, layout->last);

		if (!fmt->is_key && !fmt->is_word)
			pen__pad(&field, less(fmt->width, text__width(fmt->header)));
		pen__write(&field, sorted ? STYLE_ACCENT | STYLE_BOLD : STYLE_BOLD, fmt->header);
		if (!sorted || layout->fitted.columns.items[i].elided || field.skip)
			continue;
		field.room++; /* The arrow may stand in the gap. */
		pen__write(&field, STYLE_ACCENT, fmt->is_key != layout->list->reversed ? "▲" : "▼");
	}
}

static void draw_figure(const struct perf_hpp_fmt *fmt, const struct hpp_cell *cell, struct pen pen)
{
	unsigned int style = pen.style ? STYLE_PLAIN : hpp_cell__style(cell);
	size_t width = hpp_cell__width(cell);

	/* One that is too wide, such as -100.00%, takes from the gap: it must never be cut. */
	if (width > fmt->width && pen.room == fmt->width) {
		pen.column -= min(width - fmt->width, GAP - 1UL);
		pen.room = width;
	}
	if (!fmt->is_word)
		pen__pad(&pen, less(fmt->width, width));
	pen__write(&pen, style, cell->figure);
	pen__write(&pen, style, cell->name);
}

static void layout__draw_key(const struct layout *layout, const struct hpp_cell *cell,
			     struct pen pen)
{
	AUTO_FREE char *shorter = NULL;

	pen__write(&pen, STYLE_PLAIN, cell->figure);
	if (!layout->whole_names && pen.room && text__width(cell->name) > pen.room)
		shorter = text__shorten(cell->name, pen.room);
	pen__write(&pen, STYLE_PLAIN, shorter ?: cell->name);
}

/* Deep in a tree, the oldest branches give way to the name. Returns the columns that they need. */
static size_t layout__draw_branches(const struct layout *layout, size_t line, struct pen *pen)
{
	const char *branches = view__branches(layout->view, line);
	size_t width = text__width(branches), room = less(pen->room, MIN_NAME_WIDTH);
	unsigned int style = pen->style ? STYLE_PLAIN : STYLE_ACCENT;
	/* All lines lose as much as the selected one, so that they still line up around it. */
	size_t excess = less(max(width, layout->selected_indent), room);

	if (!layout->whole_names && width && excess) {
		pen__write(pen, style, "…");
		pen->skip = min(excess + 1, width);
	}
	pen__write(pen, style, branches);
	return width;
}

static void layout__draw_line(void *context, size_t line, struct pen *pen)
{
	struct layout *layout = context;
	size_t final = view__depth(layout->view, line) ? layout->tree_start : layout->last;
	size_t width = perf_hpp_list__offset(layout->list, final, GAP);
	struct hpp_cell cell;
	struct pen field;

	pen__write(pen, STYLE_PLAIN, fold_marks[view__fold(layout->view, line)]);
	pen__pad(pen, GAP - 1);
	for (size_t i = 0; i < final; i++) {
		const struct perf_hpp_fmt *fmt = &layout->list->columns.items[i];

		field = layout__field(layout, pen, i, final);
		if (!field.room)
			continue;
		view__cell(layout->view, line, fmt, &cell);
		if (fmt->is_key)
			layout__draw_key(layout, &cell, field);
		else
			draw_figure(fmt, &cell, field);
	}
	field = layout__field(layout, pen, final, final);
	width += layout__draw_branches(layout, line, &field);
	view__cell(layout->view, line, view__tree_column(layout->view), &cell);
	layout__draw_key(layout, &cell, field);
	layout->widest = max(layout->widest, width + hpp_cell__width(&cell));
}

void tui__draw_table(struct view *view, struct scroller *scroller, struct area area)
{
	size_t width = less(area.width, 1); /* The scroll bar's. */
	struct layout layout = layout__init(view, width, scroller->left);
	struct area body = area__below(area, 1);
	struct pen first = area__pen(body, 0);

	layout__draw_headings(&layout, area__pen(area, 0));
	layout__draw_hint(&layout, area__pen(area, 0));
	scroller->len = view__nr_lines(view);
	scroller->cursor = view__selection(view);
	scroller__draw(scroller, body, layout__draw_line, &layout);
	if (!scroller->len) {
		pen__pad(&first, GAP);
		pen__write(&first, STYLE_PLAIN, view__why_empty(view));
	}
	scroller->max_left = layout.widest > width ? layout.widest - width + SIDE_STEP : 0;
	scroller->max_left = max(scroller->max_left, scroller->left);
	vector__exit(&layout.fitted.columns);
}
