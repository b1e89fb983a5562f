// SPDX-License-Identifier: GPL-2.0
#include "ui/columns/row-sorter.h"

#include <math.h>

#include "ui/columns/hpp-kind.h"

#define NO_FIGURE INFINITY

/* Names that read the same fall back on their ids, so no two rows ever tie. */
static int name__cmp(const void *left, const void *right, void *key)
{
	const struct name *a = *(const struct name *const *)left;
	const struct name *b = *(const struct name *const *)right;

	return ((const struct sort_key *)key)->cmp(a, b) ?: compare(a, b);
}

static uint32_t *row_sorter__rank_names(const struct row_sorter *sorter,
					const struct result *result, size_t key)
{
	const struct names *names = result->names;
	uint32_t *ranks = xcalloc(names->all.len, sizeof(*ranks));
	VECTOR(const struct name *) used = { 0 };

	vector__for_each(&sorter->rows, row) {
		uint32_t id = (*row)->key->names[key];

		if (!ranks[id]++)
			vector__push(&used, names__get(names, id));
	}
	vector__sort(&used, name__cmp, (void *)result->sort.keys[key]);
	for (size_t i = 0; i < used.len; i++)
		ranks[used.items[i] - names->all.items] = i;
	vector__exit(&used);
	return ranks;
}

static double row_sorter__rank(const struct row_sorter *sorter, const struct perf_hpp_fmt *fmt,
			       const struct row *row)
{
	if (fmt->is_key)
		return sorter->name_ranks[fmt->index][row->key->names[fmt->index]];

	double figure = fmt->kind->rank(fmt, row);

	return isnan(figure) ? NO_FIGURE : -figure;
}

static void row_sorter__rank_rows(struct row_sorter *sorter, const struct perf_hpp_list *list)
{
	double *rank = xcalloc(list->rows.len, list->columns.len * sizeof(*rank));

	if (!sorter->rows.len)
		vector__append(&sorter->rows, list->rows.items, list->rows.len);
	for (size_t key = 0; key < list->result->sort.len; key++)
		if (!sorter->name_ranks[key])
			sorter->name_ranks[key] = row_sorter__rank_names(sorter, list->result, key);
	sorter->ranks = rank;
	vector__for_each(&sorter->rows, row)
		vector__for_each(&list->columns, fmt)
			*rank++ = row_sorter__rank(sorter, fmt, *row);
}

struct sorting {
	const struct perf_hpp_list *list;
	const double *ranks;
};

static int position__cmp(const void *left, const void *right, void *context)
{
	const struct sorting *sorting = context;
	size_t nr_columns = sorting->list->columns.len, chosen = sorting->list->sort_column;
	const double *a = sorting->ranks + *(const uint32_t *)left * nr_columns;
	const double *b = sorting->ranks + *(const uint32_t *)right * nr_columns;
	int order = compare(a[chosen], b[chosen]);

	/* Rows without a figure stay at the end. */
	if (sorting->list->reversed && max(a[chosen], b[chosen]) < NO_FIGURE)
		order = -order;
	for (size_t i = 0; !order && i < nr_columns; i++)
		order = compare(a[i], b[i]);
	return order;
}

void row_sorter__sort(struct row_sorter *sorter, struct perf_hpp_list *list)
{
	if (!sorter->ranks)
		row_sorter__rank_rows(sorter, list);

	struct sorting sorting = { list, sorter->ranks };

	/* From the first order, in which most comparisons are of neighbours in memory. */
	sorter->order.len = 0;
	for (size_t i = 0; i < sorter->rows.len; i++)
		vector__push(&sorter->order, i);
	vector__sort(&sorter->order, position__cmp, &sorting);
	for (size_t i = 0; i < sorter->order.len; i++)
		list->rows.items[i] = sorter->rows.items[sorter->order.items[i]];
}

void row_sorter__reset(struct row_sorter *sorter)
{
	free(steal(sorter->ranks));
}

void row_sorter__exit(struct row_sorter *sorter)
{
	vector__exit(&sorter->rows);
	vector__exit(&sorter->order);
	free(sorter->ranks);
	for (size_t key = 0; key < MAX_SORT_KEYS; key++)
		free(sorter->name_ranks[key]);
}

void perf_hpp_list__sort(struct perf_hpp_list *list)
{
	CLEANUP(row_sorter__exit) struct row_sorter sorter = { 0 };

	row_sorter__sort(&sorter, list);
}
