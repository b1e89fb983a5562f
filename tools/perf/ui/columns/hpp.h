/* SPDX-License-Identifier: GPL-2.0 */
/* The columns of a table. Front ends draw this list and know no column by name. */
#pragma once

#include "table/result.h"
#include "ui/columns/fields.h"

#define MAX_CHOSEN_WIDTHS 64
#define MAX_COLUMN_WIDTH 4096 /* That -w may ask for, and that a table pads a name to. */

/* All zeros is perf's default. */
struct hpp_opts {
	bool samples; /* report -n */
	bool period; /* diff -p, report --show-total-period */
	struct hpp_fields fields; /* report -F */
	bool keys_may_lead; /* Otherwise all figures come first, so that trees can hang from a key.
			     */
	bool formula; /* diff -F */
	bool full_paths; /* -P */
	bool group; /* The first event's rows show the other events too. */
	bool one_unit; /* -t: costs are bare numbers, and the heading names their unit. */
	uint16_t widths[MAX_CHOSEN_WIDTHS]; /* -w; 0 fits the column to its cells. */
};

int hpp_opts__parse_widths(struct hpp_opts *opts, const char *text, struct error *err);

enum hpp_color { HPP_PLAIN, HPP_WARM, HPP_HOT, HPP_MORE, HPP_LESS, NR_HPP_COLORS };

/* It shows `figure` and then `name`. */
struct hpp_cell {
	char figure[128]; /* Plain ASCII. Blanks at its start only line it up with other rows. */
	const char *name; /* From a recording, so it needs escaping. */
	char composed[512]; /* Room for a name that stands nowhere else. */
	enum hpp_color color;
	bool is_large; /* A change of many times what earns a colour. */
	bool is_baseline; /* As in perf, -t leaves out its percent sign. */
};

/* For a format that lines nothing up with blanks. */
static inline const char *hpp_cell__figure(const struct hpp_cell *cell)
{
	return cell->figure + strspn(cell->figure, " ");
}

/* The figure without its blanks, and then the name. The caller frees it. */
char *hpp_cell__text(const struct hpp_cell *cell);
size_t hpp_cell__width(const struct hpp_cell *cell);

struct perf_hpp_fmt {
	const struct hpp_kind *kind;
	const struct perf_hpp_list *list;
	const struct perf_hpp_fmt
		*member; /* With --group: the column of another event that it shows. */
	size_t index; /* Its side, or its place among the sort keys. */
	char header[48];
	size_t width;
	bool is_key; /* Aligned left and cut to the width. A figure is aligned right, never cut. */
	bool is_word; /* A figure that is aligned left, such as a verdict. */
	bool shortened; /* It was narrowed to fit: names give up their least telling parts. */
	bool elided; /* A filter left it one value: tables leave it out. */
};

/* The heading without the blanks that line it up. */
static inline const char *perf_hpp_fmt__heading(const struct perf_hpp_fmt *fmt)
{
	return fmt->header + strspn(fmt->header, " ");
}

struct perf_hpp_list {
	const struct result *result;
	const struct table *table;
	const struct hpp_opts *opts;
	VECTOR(struct perf_hpp_fmt) columns;
	VECTOR(struct perf_hpp_list *) members; /* With --group: those of the other events. */
	struct rows rows; /* The table's, in the order in which they were last sorted. */
	size_t sort_column; /* At first, the one that -o chose. */
	bool reversed; /* The sort column goes from small to large, or from Z to A. */
};

/* Borrows all three. */
struct perf_hpp_list *perf_hpp_list__new(const struct result *result, const struct table *table,
					 const struct hpp_opts *opts);
void perf_hpp_list__delete(struct perf_hpp_list *list); /* Accepts NULL. */
DEFINE_SCOPED(perf_hpp_list)

/* Where the text of a column starts, if each stands after a @gap. */
size_t perf_hpp_list__offset(const struct perf_hpp_list *list, size_t column, size_t gap);
/* Narrows the widest keys, but for those of -w, until the columns and their gaps fit @width. */
void perf_hpp_list__fit(struct perf_hpp_list *list, size_t width, size_t gap);
/* Makes the column that ranks as @model does in another list the sort column, if there is one. */
void perf_hpp_list__choose_like(struct perf_hpp_list *list, const struct perf_hpp_fmt *model);
/* The last column that is shown. Trees hang from it: unless keys may lead, it is a key's. */
const struct perf_hpp_fmt *perf_hpp_list__last(const struct perf_hpp_list *list);
void perf_hpp_fmt__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			struct hpp_cell *cell);
