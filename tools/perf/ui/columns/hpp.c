// SPDX-License-Identifier: GPL-2.0
#include "ui/columns/hpp.h"

#include <ctype.h>

#include "lib/text.h"
#include "table/calls.h"
#include "table/changes.h"
#include "ui/columns/call-cells.h"
#include "ui/columns/cells.h"
#include "ui/columns/change-cells.h"
#include "ui/columns/group-cells.h"

/* Narrower names would say too little: the line is better left too long. */
#define MIN_FITTED_WIDTH 24

char *hpp_cell__text(const struct hpp_cell *cell)
{
	return xasprintf("%s%s", hpp_cell__figure(cell), cell->name);
}

size_t hpp_cell__width(const struct hpp_cell *cell)
{
	return strlen(cell->figure) + text__width(cell->name);
}

void perf_hpp_fmt__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			struct hpp_cell *cell)
{
	cell->figure[0] = '\0';
	cell->name = "";
	cell->color = HPP_PLAIN;
	cell->is_large = false;
	cell->is_baseline = false;
	fmt->kind->cell(fmt, row, cell);
}

/* The width that -w gives a column, or 0. */
static size_t perf_hpp_list__chosen_width(const struct perf_hpp_list *list, size_t column)
{
	return column < MAX_CHOSEN_WIDTHS ? list->opts->widths[column] : 0;
}

static void perf_hpp_list__add_titled(struct perf_hpp_list *list, const struct hpp_kind *kind,
				      size_t side, const char *header, size_t width)
{
	struct perf_hpp_fmt fmt = {
		.kind = kind, .list = list, .index = side, .is_word = kind->is_word
	};

	if (list->result->nr_sides > 2)
		snprintf(fmt.header, sizeof(fmt.header), "%s/%zu", header, side);
	else
		snprintf(fmt.header, sizeof(fmt.header), "%s", header);
	if (kind->is_cost && list->opts->one_unit)
		snprintf(strchr(fmt.header, '\0'), sizeof(fmt.header) - strlen(fmt.header),
			 " (%.20s)", list->table->hists->unit);
	fmt.width = max(perf_hpp_list__chosen_width(list, list->columns.len) ?: width,
			strlen(fmt.header));
	vector__push(&list->columns, fmt);
}

static void perf_hpp_list__add(struct perf_hpp_list *list, const struct hpp_kind *kind, size_t side)
{
	perf_hpp_list__add_titled(list, kind, side, kind->header, kind->width);
}

static bool perf_hpp_list__has(const struct perf_hpp_list *list, const struct hpp_kind *kind,
			       size_t index)
{
	vector__for_each(&list->columns, fmt)
		if (fmt->kind == kind && fmt->index == index)
			return true;
	return false;
}

static size_t perf_hpp_fmt__measure(const struct perf_hpp_fmt *fmt)
{
	size_t width = strlen(fmt->header);
	struct hpp_cell cell;

	vector__for_each(&fmt->list->table->rows, row) {
		perf_hpp_fmt__cell(fmt, *row, &cell);
		width = max(width, hpp_cell__width(&cell));
	}
	return width;
}

/* If no key varies, perf hides no column, so that the row still says what it is. */
static bool has_varying_key(const struct result *result)
{
	for (size_t i = 0; i < result->sort.len; i++)
		if (!result->filter.single[result->sort.keys[i]->kind])
			return true;
	return false;
}

static void perf_hpp_list__add_key(struct perf_hpp_list *list, size_t index)
{
	const struct sort_key *key = list->result->sort.keys[index];
	const struct hpp_fields *fields = &list->opts->fields;
	struct perf_hpp_fmt fmt = {
		.kind = &hpp_key, .list = list, .index = index, .is_key = true
	};

	if (perf_hpp_list__has(list, &hpp_key, index))
		return;
	if (fields->replace_default && fields->items[0].key == key)
		list->sort_column = list->columns.len;
	fmt.elided = !fields->replace_default && list->result->filter.single[key->kind] &&
		     has_varying_key(list->result) &&
		     !(key->kind == NAME_SYMBOL && list->result->opts->trees.shown);
	snprintf(fmt.header, sizeof(fmt.header), "%s", key->header);
	fmt.width =
		perf_hpp_list__chosen_width(list, list->columns.len) ?: perf_hpp_fmt__measure(&fmt);
	vector__push(&list->columns, fmt);
}

/* Adds a figure of the first side, unless the list has it or the result lacks it. */
static void perf_hpp_list__add_figure(struct perf_hpp_list *list, enum hpp_figure figure)
{
	bool alone = list->result->nr_sides == 1, inclusive = list->result->inclusive;
	const struct hpp_kind *kinds[NR_FIGURES] = {
		[FIGURE_OVERHEAD] = inclusive ? &hpp_self : &hpp_overhead,
		[FIGURE_CHILDREN] = inclusive ? &hpp_children : NULL,
		[FIGURE_SAMPLES] = &hpp_samples,
		[FIGURE_PERIOD] = alone ? &hpp_total_period : &hpp_base_period,
	};

	if (kinds[figure] && !perf_hpp_list__has(list, kinds[figure], 0))
		perf_hpp_list__add(list, kinds[figure], 0);
}

static void perf_hpp_list__add_fields(struct perf_hpp_list *list, bool with_keys)
{
	const struct sort_order *order = &list->result->sort;

	vector__for_each(&list->opts->fields, field) {
		if (!field->key)
			perf_hpp_list__add_figure(list, field->figure);
		else if (with_keys && sort_order__position(order, field->key) < order->len)
			perf_hpp_list__add_key(list, sort_order__position(order, field->key));
	}
}

static void perf_hpp_list__add_baseline(struct perf_hpp_list *list)
{
	if (compute__method(&list->result->compute)->judges) {
		perf_hpp_list__add(list, &hpp_old, 0);
	} else if (list->result->nr_sides > 1) {
		perf_hpp_list__add(list, list->result->inclusive ? &hpp_children : &hpp_baseline,
				   0);
	} else if (!list->opts->fields.replace_default) {
		perf_hpp_list__add_figure(list, FIGURE_CHILDREN);
		perf_hpp_list__add_figure(list, FIGURE_OVERHEAD);
	}
	perf_hpp_list__add_fields(list, list->opts->keys_may_lead);
	if (list->opts->samples)
		perf_hpp_list__add_figure(list, FIGURE_SAMPLES);
	if (list->opts->period)
		perf_hpp_list__add_figure(list, FIGURE_PERIOD);
}

static void perf_hpp_list__add_side(struct perf_hpp_list *list, size_t side)
{
	const struct result *result = list->result;
	const struct method *method = compute__method(&result->compute);

	if (method->judges) {
		const struct contrast *contrast = &list->table->contrasts[side];
		bool is_adjusted = table__is_adjusted(list->table, side);

		perf_hpp_list__add(list, &hpp_new, side);
		perf_hpp_list__add(list, &hpp_difference, side);
		perf_hpp_list__add_titled(list, &hpp_change, side,
					  is_adjusted ? "Adjusted" : "Change", hpp_change.width);
		if (!contrast__is_exact(contrast) || contrast->has_intervals)
			perf_hpp_list__add(list, &hpp_interval, side);
		perf_hpp_list__add(list, &hpp_verdict, side);
	} else {
		if (result->opts->trees.shown)
			perf_hpp_list__add(list, &hpp_new_share, side);
		perf_hpp_list__add_titled(list, method->by_block ? &hpp_cycles : &hpp_compute, side,
					  method->header, method->width);
	}
	if (side == compare_opts__order(result->opts, result->nr_sides))
		list->sort_column = list->columns.len - 1;
	if (result->opts->cycles_hist)
		perf_hpp_list__add(list, &hpp_spread, side);
	if (result->opts->displacement)
		perf_hpp_list__add(list, &hpp_moved, side);
	if (list->opts->formula && method->formula)
		perf_hpp_list__add(list, &hpp_formula, side);
	if (list->opts->period)
		perf_hpp_list__add(list, &hpp_period, side);
}

/* A comparison of inclusive costs is followed by one of self costs. */
static void perf_hpp_list__add_self(struct perf_hpp_list *list)
{
	const struct method *method = compute__method(&list->result->compute);

	perf_hpp_list__add(list, method->judges ? &hpp_self_old : &hpp_self, 0);
	for (size_t side = 1; side < list->result->nr_sides; side++) {
		if (method->judges) {
			perf_hpp_list__add(list, &hpp_self_new, side);
			perf_hpp_list__add(list, &hpp_self_verdict, side);
		} else {
			perf_hpp_list__add_titled(list, &hpp_self_compute, side, method->header,
						  method->width);
		}
	}
}

/* A script gets one number in a cell. */
static void perf_hpp_list__add_calls(struct perf_hpp_list *list)
{
	size_t nr_sides = list->result->nr_sides;
	bool compares = nr_sides > 1 && !list->opts->one_unit;
	const struct hpp_kind *kind = compares ? &hpp_compared_calls : &hpp_calls;

	for (size_t side = compares; side < nr_sides; side++) {
		struct perf_hpp_fmt trial = { kind, list, .index = side };

		perf_hpp_list__add_titled(list, kind, side,
					  !side && nr_sides > 1 ? "Base calls" : kind->header,
					  perf_hpp_fmt__measure(&trial));
	}
}

static struct perf_hpp_list *perf_hpp_list__new_figures(const struct result *result,
							const struct table *table,
							const struct hpp_opts *opts)
{
	struct perf_hpp_list *list = xcalloc(1, sizeof(*list));

	*list = (struct perf_hpp_list){ .result = result, .table = table, .opts = opts };
	perf_hpp_list__add_baseline(list);
	for (size_t side = 1; side < result->nr_sides; side++)
		perf_hpp_list__add_side(list, side);
	return list;
}

static void perf_hpp_list__add_member(struct perf_hpp_list *list, const struct table *table)
{
	struct perf_hpp_list *member = perf_hpp_list__new_figures(list->result, table, list->opts);

	vector__push(&list->members, member);
	vector__for_each(&member->columns, column) {
		char header[sizeof(column->header)];

		if (column->kind == &hpp_new || column->kind == &hpp_difference ||
		    column->kind == &hpp_interval)
			continue;
		snprintf(header, sizeof(header), "%.24s %.22s", table->name,
			 perf_hpp_fmt__heading(column));
		/* The name is a recording's, and front ends take headings as plain text. */
		for (char *c = header; *c; c++)
			if (!isalnum((unsigned char)*c) && !strchr(" -_:/.()", *c))
				*c = '_';
		perf_hpp_list__add_titled(list, &hpp_member, column->index, "",
					  column->kind->width ?: column->width);

		struct perf_hpp_fmt *fmt = vector__last(&list->columns);

		memcpy(fmt->header, header, sizeof(header));
		fmt->width = max(fmt->width, strlen(header));
		fmt->member = column;
		fmt->is_word = column->is_word;
	}
}

static bool table__is_recorded(const struct table *table)
{
	return !table->dummy && !table->hists->derived;
}

/* The first recorded event leads the others. */
static void perf_hpp_list__add_group(struct perf_hpp_list *list)
{
	if (!table__is_recorded(list->table))
		return;
	vector__for_each(&list->result->tables, table) {
		if (!table__is_recorded(table) || table == list->table)
			continue;
		if (table < list->table)
			return;
		perf_hpp_list__add_member(list, table);
	}
}

struct perf_hpp_list *perf_hpp_list__new(const struct result *result, const struct table *table,
					 const struct hpp_opts *opts)
{
	struct perf_hpp_list *list = perf_hpp_list__new_figures(result, table, opts);

	vector__append(&list->rows, table->rows.items, table->rows.len);
	if (result->inclusive && result->nr_sides > 1)
		perf_hpp_list__add_self(list);
	if (result__rows_have_calls(result) && !opts->fields.replace_default)
		perf_hpp_list__add_calls(list);
	if (opts->group)
		perf_hpp_list__add_group(list);
	perf_hpp_list__add_fields(list, true);
	for (size_t i = 0; i < result->sort.len; i++)
		perf_hpp_list__add_key(list, i);
	return list;
}

void perf_hpp_list__delete(struct perf_hpp_list *list)
{
	if (!list)
		return;
	vector__for_each(&list->members, member)
		perf_hpp_list__delete(*member);
	vector__exit(&list->members);
	vector__exit(&list->columns);
	vector__exit(&list->rows);
	free(list);
}

size_t perf_hpp_list__offset(const struct perf_hpp_list *list, size_t column, size_t gap)
{
	size_t offset = gap;

	for (size_t i = 0; i < column; i++)
		offset += list->columns.items[i].elided ? 0 : list->columns.items[i].width + gap;
	return offset;
}

/* The widest of the key columns that may be narrowed. */
static struct perf_hpp_fmt *perf_hpp_list__widest_key(struct perf_hpp_list *list)
{
	struct perf_hpp_fmt *widest = NULL;

	for (size_t i = 0; i < list->columns.len; i++) {
		struct perf_hpp_fmt *fmt = &list->columns.items[i];

		if (fmt->is_key && !fmt->elided && !perf_hpp_list__chosen_width(list, i) &&
		    fmt->width > (widest ? widest->width : MIN_FITTED_WIDTH))
			widest = fmt;
	}
	return widest;
}

void perf_hpp_list__fit(struct perf_hpp_list *list, size_t width, size_t gap)
{
	size_t total = perf_hpp_list__offset(list, list->columns.len, gap) - gap;

	for (struct perf_hpp_fmt *fmt; total > width && (fmt = perf_hpp_list__widest_key(list));) {
		size_t narrower = min(fmt->width - 1, max(width, (size_t)MIN_FITTED_WIDTH));

		total -= fmt->width - narrower;
		fmt->width = narrower;
		fmt->shortened = true;
	}
}

void perf_hpp_list__choose_like(struct perf_hpp_list *list, const struct perf_hpp_fmt *model)
{
	for (size_t i = 0; model->kind && i < list->columns.len; i++) {
		const struct perf_hpp_fmt *fmt = &list->columns.items[i];

		if (fmt->index != model->index || fmt->kind->rank != model->kind->rank)
			continue;
		list->sort_column = i;
		if (fmt->kind == model->kind)
			break;
	}
}

const struct perf_hpp_fmt *perf_hpp_list__last(const struct perf_hpp_list *list)
{
	const struct perf_hpp_fmt *last = vector__last(&list->columns);

	while (last->elided)
		last--;
	return last;
}

int hpp_opts__parse_widths(struct hpp_opts *opts, const char *text, struct error *err)
{
	const char *item = text;

	memset(opts->widths, 0, sizeof(opts->widths));
	for (size_t i = 0; i < MAX_CHOSEN_WIDTHS; i++) {
		char *end;
		long width = strtol(item, &end, 10);

		if (end == item || (*end && *end != ',') || width < 0 || width > MAX_COLUMN_WIDTH)
			break;
		opts->widths[i] = width;
		if (!*end)
			return 0;
		item = end + 1;
	}
	return error__set(
		err, -EINVAL,
		"bad column widths '%s': give up to %d numbers from 0 to %d, as in 10,0,20", text,
		MAX_CHOSEN_WIDTHS, MAX_COLUMN_WIDTH);
}
