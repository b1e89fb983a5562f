// SPDX-License-Identifier: GPL-2.0
#include "ui/html/data.h"

#include "lib/text.h"
#include "ui/columns/change-cells.h"
#include "ui/columns/meanings.h"
#include "ui/columns/row-sorter.h"
#include "ui/flame/flame.h"
#include "ui/html/overview.h"
#include "ui/json-values.h"
#include "ui/notes/notes.h"

/* Without -v, the table has its first rows and all that reach this share. */
#define FIRST_ROWS 2000
#define LEAST_ROW_PERCENT 0.01

#define NO_NAME (-1)

#define object_of(...) allocated(json_pack(__VA_ARGS__))

static const struct flame_limits limits = { .percent = 0.02, .nr_frames = 20000, .depth = 1000 };

/* Classes of page.css. */
static const char *const colors[NR_HPP_COLORS] = {
	[HPP_PLAIN] = "",  [HPP_WARM] = "",	[HPP_HOT] = "hot",
	[HPP_MORE] = "up", [HPP_LESS] = "down",
};

static json_t *shown(const char *text)
{
	AUTO_FREE char *printable = text__printable(text, SIZE_MAX);

	return json_string_nocheck(printable);
}

/* As shown(), and frees @text. */
static json_t *shown_once(char *text)
{
	AUTO_FREE char *owned = text;

	return shown(owned);
}

static json_t *shown_list(const struct strlist *texts)
{
	json_t *array = json_array();

	vector__for_each(texts, text)
		json__append(array, shown(*text));
	return array;
}

/* The id that ties a frame to its rows. The root has none, nor has a folded run of frames. */
static int frame__name(const struct flame *flame, const struct flame_frame *frame)
{
	const struct call_node *node = frame->node;

	if (!node->function || node->nr_folded)
		return NO_NAME;
	return (int)(node->function - flame->tree->result->names->all.items);
}

static json_t *frame__data(const struct flame *flame, const struct flame_frame *frame, int label)
{
	CLEANUP(strlist__exit) struct strlist figures = { 0 };

	flame__list_figures(flame, frame, &figures);
	return object_of("[i i f f f s o o]", (int)frame->parent, label, frame->old, frame->new,
			 frame->width, flame__style(flame, frame).text,
			 shown_once(flame__costs(flame, frame)), shown_list(&figures));
}

static json_t *flame__data(struct call_tree *tree, size_t side)
{
	SCOPED(flame) flame = flame__new(tree, side, &limits);
	json_t *frames = json_array(), *legend = json_array(), *labels = json_array();
	/* By name: the position of its label, or 0, which is the root's. */
	AUTO_FREE int *known = xcalloc(tree->result->names->all.len, sizeof(*known));

	vector__for_each(&flame->frames, frame) {
		int name = frame__name(flame, frame), label = name == NO_NAME ? 0 : known[name];

		if (!label) {
			label = (int)json_array_size(labels);
			json__append(labels, object_of("[i o]", name,
						       shown_once(flame__label(flame, frame))));
		}
		if (name != NO_NAME)
			known[name] = label;
		json__append(frames, frame__data(flame, frame, label));
	}
	vector__for_each(&flame->legend, shade)
		json__append(legend, object_of("[s s]", shade->style, shade->label));
	return object_of("{so so so so}", "frames", frames, "labels", labels, "legend", legend,
			 "notes", shown_list(&flame->notes));
}

/* For each row, how much it grew and whether that is clear. Empty in a report. */
static json_t *growths__data(const struct perf_hpp_list *list, size_t side)
{
	struct measure measure = measure__init(list->result, list->table, side);
	json_t *growths = json_array();

	for (size_t i = 0; side && i < list->rows.len; i++) {
		const struct row *row = list->rows.items[i];
		double growth = measure__cost(&measure, row, side, row->inclusive) -
				measure__cost(&measure, row, 0, row->inclusive);

		json__append(growths, object_of("[o b]", json__real(growth),
						change__is_regression(row__change(row, side))));
	}
	return growths;
}

/* One for each side after the baseline that has the event, or for the only side of a report. */
static json_t *comparisons__data(const struct perf_hpp_list *list, const struct ui_opts *opts)
{
	SCOPED(call_tree) callees = flame__tree(list, TREE_CALLEES, &limits, opts);
	SCOPED(call_tree) callers = flame__tree(list, TREE_CALLERS, &limits, opts);
	const struct result *result = list->result;
	json_t *comparisons = json_array();

	for (size_t side = result->nr_sides > 1; side < result->nr_sides; side++) {
		json_t *graphs = json_null();

		if (!list->table->hists[side].runs.len)
			continue;
		if (flame__exists(result, list->table, side))
			graphs = object_of("{so so}", "upright", flame__data(callees, side),
					   "inverted", flame__data(callers, side));
		json__append(comparisons,
			     object_of("{si so so so}", "side", (int)side, "inputs",
				       shown_once(flame__inputs(result, side)), "growths",
				       growths__data(list, side), "graphs", graphs));
	}
	return comparisons;
}

/* By side. A search adds these up, since the graph lacks the smallest paths. */
static json_t *shares__data(const struct perf_hpp_list *list, const struct row *row, bool inclusive)
{
	json_t *shares = json_array();

	for (size_t side = 0; side < list->result->nr_sides; side++) {
		struct share share = { row__cost_of(row, side, inclusive).period,
				       result__total(list->result, list->table, side)->period };

		json__append(shares, json__real(share__percent(&share)));
	}
	return shares;
}

static json_t *row__data(const struct perf_hpp_list *list, const struct row *row)
{
	const struct sort_order *sort = &list->result->sort;
	size_t symbol = sort_order__column(sort, NAME_SYMBOL);
	json_t *cells = json_array();

	vector__for_each(&list->columns, fmt) {
		struct hpp_cell cell;

		if (fmt->elided)
			continue;
		perf_hpp_fmt__cell(fmt, row, &cell);
		json__append(cells, object_of("[s o s]", hpp_cell__figure(&cell), shown(cell.name),
					      colors[cell.color]));
	}
	return object_of("{so so so so}", "name",
			 symbol < sort->len ? json_integer(row->key->names[symbol]) : json_null(),
			 "cells", cells, "self", shares__data(list, row, false), "inclusive",
			 row->inclusive ? shares__data(list, row, true) : json_null());
}

static const char *perf_hpp_fmt__style(const struct perf_hpp_fmt *fmt)
{
	if (fmt == perf_hpp_list__last(fmt->list))
		return "text key last";
	if (fmt->is_key)
		return "text key";
	return fmt->is_word ? "text" : "";
}

/* The page does not know how a column ranks, so each comes with the order of the rows under it. */
static json_t *columns__data(struct perf_hpp_list *list)
{
	CLEANUP(row_sorter__exit) struct row_sorter sorter = { 0 };
	size_t chosen = list->sort_column;
	json_t *columns = json_array();

	for (size_t i = 0; i < list->columns.len; i++) {
		const struct perf_hpp_fmt *fmt = &list->columns.items[i];

		if (fmt->elided)
			continue;

		json_t *order = json_array();

		list->sort_column = i;
		row_sorter__sort(&sorter, list);
		vector__for_each(&sorter.order, position)
			json__append(order, json_integer(*position));
		json__append(columns, object_of("{so ss ss sb sb so}", "heading",
						shown_once(perf_hpp_fmt__title(fmt)), "meaning",
						perf_hpp_fmt__meaning(fmt), "style",
						perf_hpp_fmt__style(fmt), "isKey", fmt->is_key,
						"isChosen", i == chosen, "order", order));
	}
	return columns;
}

static void perf_hpp_list__drop_slight_rows(struct perf_hpp_list *list)
{
	size_t kept = 0;

	vector__for_each(&list->rows, row)
		if (kept < FIRST_ROWS ||
		    result__reaches(list->result, list->table, *row, LEAST_ROW_PERCENT))
			list->rows.items[kept++] = *row;
	list->rows.len = kept;
}

static const char *table__why_empty(const struct table *table, const struct result *result)
{
	if (table->nr_small_rows)
		return "There are no rows, because all are below --percent-limit.";
	for (size_t side = 0; side < result->nr_sides; side++)
		if (table->hists[side].total.all.samples || table->hists[side].total.all.period)
			return "There are no rows, because no sample passes the filters.";
	return "There are no rows, because this event has no samples.";
}

static const char *result__scope(const struct result *result)
{
	if (result->inclusive)
		return "Each row has its cost on all call paths, with the functions that it calls.";
	return "Each row has the cost of its own code on all call paths, without the functions that it calls.";
}

static json_t *table__data(const struct table *table, const struct result *result,
			   const struct ui_opts *opts)
{
	SCOPED(perf_hpp_list) list = perf_hpp_list__new(result, table, &opts->columns);
	CLEANUP(notes__exit) struct notes notes = table__notes(table, result);
	json_t *rows = json_array(), *event;

	perf_hpp_list__sort(list);
	if (!opts->verbose)
		perf_hpp_list__drop_slight_rows(list);
	if (list->rows.len < table->rows.len)
		strlist__printf(&notes.below, "%zu rows below %g%% are left out; -v keeps them",
				table->rows.len - list->rows.len, LEAST_ROW_PERCENT);
	perf_hpp_list__explain_verdicts(list, &notes.below);
	vector__for_each(&list->rows, row)
		json__append(rows, row__data(list, *row));
	event = object_of("{so so so so ss ss sb sb so so}", "name", shown(table->name), "title",
			  shown_once(xasprintf("%s%s", table->name, notes.runs)), "notes",
			  shown_list(&notes.above), "footer", shown_list(&notes.below), "scope",
			  result__scope(result), "whyEmpty", table__why_empty(table, result),
			  "isLeading", table == result__leading_table(result), "lacksRows",
			  list->rows.len < table->rows.len || table->nr_small_rows, "rows", rows,
			  "comparisons", comparisons__data(list, opts));
	json__set(event, "columns", columns__data(list)); /* Last, since it reorders the rows. */
	return event;
}

json_t *html__data(const struct result *result, const struct ui_opts *opts)
{
	json_t *events = json_array();

	vector__for_each(&result->tables, table)
		if (!table->dummy)
			json__append(events, table__data(table, result, opts));
	return object_of("{so}", "events", events);
}
