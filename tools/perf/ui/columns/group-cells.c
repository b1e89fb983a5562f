// SPDX-License-Identifier: GPL-2.0
#include "ui/columns/group-cells.h"

#include <math.h>

/* The row with the same key in the column's event, or NULL. */
static const struct row *member__row(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	const struct perf_hpp_list *list = fmt->member->list;

	for (const struct row *other = row->next_event; other && other != row;
	     other = other->next_event)
		if (&list->result->tables.items[other->event] == list->table)
			return other;
	return NULL;
}

static void member__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			 struct hpp_cell *cell)
{
	const struct row *other = member__row(fmt, row);

	if (other)
		fmt->member->kind->cell(fmt->member, other, cell);
}

static double member__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	const struct row *other = member__row(fmt, row);

	return other ? fmt->member->kind->rank(fmt->member, other) : NAN;
}

const struct hpp_kind hpp_member = { .cell = member__cell, .rank = member__rank };
