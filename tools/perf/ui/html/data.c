// SPDX-License-Identifier: GPL-2.0
#include "ui/html/data.h"

#include "lib/text.h"
#include "ui/columns/row-sorter.h"
#include "ui/flame/flame.h"
#include "ui/json-values.h"
#include "ui/notes/findings.h"
#include "ui/notes/gate.h"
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

static json_t *frame__data(const struct flame *flame, const struct flame_frame *frame)
{
	const struct name *function = frame->node->function;
	int name = function ? (int)(function - flame->tree->result->names->all.items) : NO_NAME;
	CLEANUP(strlist__exit) struct strlist figures = { 0 };

	flame__list_figures(flame, frame, &figures);
	return object_of("[i i f f f s o o]", (int)frame->parent, name, frame->old, frame->new,
			 frame->width, flame__style(flame, frame).text,
			 shown_once(flame__costs(flame, frame)), shown_list(&figures));
}

static json_t *flame__data(const struct flame *flame)
{
	json_t *frames = json_array(), *legend = json_array(), *labels = json_array();
	const struct name *names = flame->tree->result->names->all.items;
	AUTO_FREE bool *listed = xcalloc(flame->tree->result->names->all.len, sizeof(*listed));

	vector__for_each(&flame->frames, frame) {
		const struct name *function = frame->node->function;
		int name = function ? (int)(function - names) : NO_NAME;

		json__append(frames, frame__data(flame, frame));
		if (function && listed[name])
			continue;
		if (function)
			listed[name] = true;
		json__append(labels,
			     object_of("[i o]", name, shown_once(flame__label(flame, frame))));
	}
	vector__for_each(&flame->legend, shade)
		json__append(legend, object_of("[s s]", shade->style, shade->label));
	return object_of("{so so so so}", "frames", frames, "labels", labels, "legend", legend,
			 "notes", shown_list(&flame->notes));
}

/* For each side that has one, the graph from the outermost callers and that from the leaves. */
static json_t *graphs__data(const struct perf_hpp_list *list, const struct ui_opts *opts)
{
	SCOPED(call_tree) callees = flame__tree(list, TREE_CALLEES, &limits, opts);
	SCOPED(call_tree) callers = flame__tree(list, TREE_CALLERS, &limits, opts);
	json_t *graphs = json_array();

	for (size_t side = 0; side < list->result->nr_sides; side++) {
		if (!flame__exists(list->result, list->table, side))
			continue;

		SCOPED(flame) upright = flame__new(list, callees, side, &limits);
		SCOPED(flame) inverted = flame__new(list, callers, side, &limits);

		json__append(graphs,
			     object_of("{so so so}", "inputs",
				       shown_once(flame__inputs(list->result, side)), "upright",
				       flame__data(upright), "inverted", flame__data(inverted)));
	}
	return graphs;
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
	return object_of("{so so}", "name",
			 symbol < sort->len ? json_integer(row->key->names[symbol]) : json_null(),
			 "cells", cells);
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
		json__append(columns, object_of("{so sb sb sb so}", "heading",
						shown(perf_hpp_fmt__heading(fmt)), "isKey",
						fmt->is_key, "isWord", fmt->is_word, "isChosen",
						i == chosen, "order", order));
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

static json_t *table__data(const struct table *table, const struct result *result,
			   const struct ui_opts *opts)
{
	SCOPED(perf_hpp_list) list = perf_hpp_list__new(result, table, &opts->columns);
	CLEANUP(notes__exit) struct notes notes = table__notes(table, result);
	json_t *rows = json_array(), *footer = shown_list(&notes.below);

	perf_hpp_list__sort(list);
	if (!opts->verbose)
		perf_hpp_list__drop_slight_rows(list);
	if (list->rows.len < table->rows.len)
		json__append(footer,
			     json_sprintf("%zu rows below %g%% are left out; -v keeps them",
					  table->rows.len - list->rows.len, LEAST_ROW_PERCENT));
	vector__for_each(&list->rows, row)
		json__append(rows, row__data(list, *row));
	return object_of("{so so so so so so so}", "name", shown(table->name), "runs",
			 shown(notes.runs), "notes", shown_list(&notes.above), "footer", footer,
			 "rows", rows, "columns", columns__data(list), "graphs",
			 graphs__data(list, opts));
}

json_t *html__data(const struct result *result, const struct ui_opts *opts)
{
	json_t *events = json_array(), *gate = json_null();
	CLEANUP(strlist__exit) struct strlist findings = { 0 };

	result__describe_findings(result, &findings);
	vector__for_each(&result->tables, table)
		if (!table->dummy)
			json__append(events, table__data(table, result, opts));
	if (result->gate)
		gate = object_of("{ss so}", "outcome",
				 gate_outcome__name(result->gate->worst.outcome), "reason",
				 shown_once(result__gate_reason(result)));
	return object_of("{so so so so so}", "inputs",
			 shown_once(flame__inputs(result, result->nr_sides - 1)), "findings",
			 shown_list(&findings), "gate", gate, "warnings",
			 opts->quiet ? json_array() : shown_list(&result->warnings), "events",
			 events);
}
