// SPDX-License-Identifier: GPL-2.0
#include "calltree/call-forest.h"

#include "calltree/walker.h"
#include "lib/parallel.h"

/* Bounds the memory of a pass: it serves rows until they hold each sample this many times. */
#define HITS_PER_SAMPLE 2

/* One pass over the stacks. */
struct search {
	const struct result *result;
	const struct table *table;
	enum tree_direction direction;
	const struct row *const *rows; /* NULL for the whole event, which then counts as one row. */
	size_t nr_rows;
	double limit; /* Rows below it get no hits. */
	struct call_hits *hits; /* By row, then by input. */
};

/* @by_entry is NULL for the entries of other rows. */
static void walker__hit_rows(struct walker *walker, enum tree_direction direction,
			     struct call_hits *const *by_entry)
{
	uint32_t sample = walker->next - 1;

	for (size_t depth = 0; depth < walker->nr_counted; depth++) {
		uint32_t entry = walker__entry(walker, depth);
		struct call_hits *hits = entry == NO_ENTRY ? NULL : by_entry[entry];

		if (!hits)
			continue;
		if (!hits->len || vector__last(hits)->sample != sample)
			vector__push(hits, { sample, walker__tree_start(walker, direction, depth),
					     !depth });
		else if (direction == TREE_CALLEES)
			vector__last(hits)->depth = walker__tree_start(walker, direction, depth);
	}
}

static void walker__hit_event(struct walker *walker, enum tree_direction direction,
			      struct call_hits *hits)
{
	bool outward = direction == TREE_CALLERS;

	for (size_t depth = 0; depth < walker->nr_counted; depth++) {
		if (walker__entry(walker, depth) != NO_ENTRY) {
			vector__push(hits, { walker->next - 1, outward ? 0 : OUTERMOST, outward });
			return;
		}
	}
}

static struct call_hits **search__hits_by_entry(const struct search *search, size_t input)
{
	const struct result *result = search->result;
	size_t side = result->inputs.items[input].side;
	const struct hists *hists = &search->table->hists[side];
	struct call_hits **by_entry = xcalloc(hists->entries.len, sizeof(struct call_hits *));

	for (size_t i = 0; search->rows && i < search->nr_rows; i++) {
		const struct hist_entry *entry = search->rows[i]->sides[side].entry;

		if (entry && result__reaches(result, search->table, search->rows[i], search->limit))
			by_entry[entry - hists->entries.items] =
				&search->hits[i * result->inputs.len + input];
	}
	return by_entry;
}

static void search__scan_input(size_t input, void *context)
{
	const struct search *search = context;
	AUTO_FREE struct call_hits **by_entry = search__hits_by_entry(search, input);
	CLEANUP(walker__exit)
	struct walker walker = walker__init(search->result, search->table, input);

	while (walker__step(&walker)) {
		if (search->rows)
			walker__hit_rows(&walker, search->direction, by_entry);
		else
			walker__hit_event(&walker, search->direction, &search->hits[input]);
	}
}

static struct call_hits *search__run(struct search search)
{
	const struct result *result = search.result;

	search.hits = xcalloc(search.nr_rows * result->inputs.len, sizeof(*search.hits));
	parallel_for(result->inputs.len, result->opts->nr_threads, search__scan_input, &search);
	return search.hits;
}

static void free_hits(struct call_hits *hits, size_t count)
{
	for (size_t i = 0; i < count; i++)
		vector__exit(&hits[i]);
	free(hits);
}

static struct call_tree *call_tree__of(const struct result *result, const struct table *table,
				       const struct row *const *row, struct tree_view view)
{
	struct call_hits *hits =
		search__run((struct search){ result, table, view.direction, row, .nr_rows = 1 });
	struct call_tree *tree = call_tree__new(result, table, view, hits);

	free_hits(hits, result->inputs.len);
	return tree;
}

struct call_tree *call_tree__of_event(const struct result *result, const struct table *table,
				      struct tree_view view)
{
	return call_tree__of(result, table, NULL, view);
}

struct call_tree *call_tree__of_row(const struct result *result, const struct table *table,
				    const struct row *row, struct tree_view view)
{
	return call_tree__of(result, table, &row, view);
}

struct call_forest call_forest__init(const struct result *result, const struct table *table,
				     const struct rows *rows)
{
	return (struct call_forest){ result, table, rows,
				     .view = tree_opts__view(&result->opts->trees,
							     result->inclusive) };
}

void call_forest__exit(struct call_forest *forest)
{
	free_hits(forest->hits, (forest->end - forest->first) * forest->result->inputs.len);
}

static bool call_forest__has_tree(const struct call_forest *forest, size_t row)
{
	return forest->result->opts->trees.shown &&
	       result__reaches(forest->result, forest->table, forest->rows->items[row],
			       forest->view.limit);
}

static void call_forest__serve_from(struct call_forest *forest, size_t first)
{
	const struct table *table = forest->table;
	size_t nr_sides = forest->result->nr_sides, end = first;
	double room = 0;

	for (size_t side = 0; side < nr_sides; side++)
		room += HITS_PER_SAMPLE * (double)table->hists[side].total.all.samples;
	for (; end < forest->rows->len && room >= 0; end++)
		for (size_t side = 0; side < nr_sides && call_forest__has_tree(forest, end); side++)
			room -= (double)row__cost(forest->rows->items[end], side).samples;

	call_forest__exit(forest);
	forest->first = first;
	forest->end = end;
	forest->hits =
		search__run((struct search){ forest->result, table, forest->view.direction,
					     (const struct row *const *)forest->rows->items + first,
					     end - first, .limit = forest->view.limit });
}

struct call_tree *call_forest__tree(struct call_forest *forest, size_t row)
{
	if (!call_forest__has_tree(forest, row))
		return NULL;
	if (row < forest->first || row >= forest->end)
		call_forest__serve_from(forest, row);
	return call_tree__new(forest->result, forest->table, forest->view,
			      &forest->hits[(row - forest->first) * forest->result->inputs.len]);
}
