// SPDX-License-Identifier: GPL-2.0
#include "calltree/call-forest.h"

#include "calltree/walker.h"
#include "lib/parallel.h"

/* Bounds the memory of a pass: it serves rows until they hold each sample this many times. */
#define HITS_PER_SAMPLE 2

/* One pass over the stacks. */
struct hit_search {
	const struct result *result;
	const struct table *table;
	enum tree_direction direction;
	struct call_hits *of_event; /* By input. NULL if the pass serves rows. */
	struct call_hits **
		*by_side; /* By side, then by entry: its row's hits, by input, or NULL. */
};

static void walker__hit_rows(struct walker *walker, enum tree_direction direction,
			     struct call_hits *const *by_entry, size_t input)
{
	uint32_t sample = walker->next - 1;

	for (size_t depth = 0; depth < walker->nr_counted; depth++) {
		uint32_t entry = walker__entry(walker, depth);

		if (entry == NO_ENTRY || !by_entry[entry])
			continue;

		struct call_hits *hits = &by_entry[entry][input];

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

static void hit_search__scan_input(size_t input, void *context)
{
	const struct hit_search *search = context;
	CLEANUP(walker__exit)
	struct walker walker = walker__init(search->result, search->table, input);

	while (walker__step(&walker)) {
		if (search->of_event)
			walker__hit_event(&walker, search->direction, &search->of_event[input]);
		else
			walker__hit_rows(&walker, search->direction,
					 search->by_side[walker.input->side], input);
	}
}

/* Fills @hits[N], which is by input, for @rows[N]. Skips the rows where it is NULL. */
static void hit_search__run(struct hit_search search, const struct row *const *rows,
			    struct call_hits *const *hits, size_t nr_rows)
{
	const struct result *result = search.result;
	CLEANUP(arena__exit) struct arena arena = { 0 };

	search.by_side = arena__alloc(&arena, result->nr_sides * sizeof(*search.by_side));
	for (size_t side = 0; nr_rows && side < result->nr_sides; side++) {
		const struct hists *hists = &search.table->hists[side];

		search.by_side[side] =
			arena__alloc(&arena, hists->entries.len * sizeof(struct call_hits *));
		for (size_t i = 0; i < nr_rows; i++)
			if (rows[i]->sides[side].entry)
				search.by_side[side][rows[i]->sides[side].entry -
						     hists->entries.items] = hits[i];
	}
	parallel_for(result->inputs.len, result->opts->nr_threads, hit_search__scan_input, &search);
}

static void free_hits(struct call_hits *hits, size_t count)
{
	for (size_t i = 0; hits && i < count; i++)
		vector__exit(&hits[i]);
	free(hits);
}

struct call_tree *call_tree__of_row(const struct result *result, const struct table *table,
				    const struct row *row, struct tree_view view)
{
	struct call_hits *hits = xcalloc(result->inputs.len, sizeof(*hits));
	struct hit_search search = { result, table, view.direction, .of_event = row ? NULL : hits };

	hit_search__run(search, &row, &hits, row != NULL);

	struct call_tree *tree = call_tree__new(result, table, view, hits);

	free_hits(hits, result->inputs.len);
	return tree;
}

struct call_tree *call_tree__of_event(const struct result *result, const struct table *table,
				      struct tree_view view)
{
	return call_tree__of_row(result, table, NULL, view);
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
	for (size_t i = 0; i < forest->end - forest->first; i++)
		free_hits(forest->hits[i], forest->result->inputs.len);
	free((void *)forest->hits);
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
	size_t nr_inputs = forest->result->inputs.len;
	double room = 0;

	for (size_t side = 0; side < nr_sides; side++)
		room += HITS_PER_SAMPLE * (double)table->hists[side].total.all.samples;
	for (; end < forest->rows->len && room >= 0; end++) {
		if (!call_forest__has_tree(forest, end))
			continue;
		room -= (double)nr_inputs; /* Even an input that lacks the row has an empty list. */
		for (size_t side = 0; side < nr_sides; side++)
			room -= (double)row__cost(forest->rows->items[end], side).samples;
	}

	call_forest__exit(forest);
	forest->first = first;
	forest->end = end;
	forest->hits = xcalloc(end - first, sizeof(struct call_hits *));
	for (size_t row = first; row < end; row++)
		if (call_forest__has_tree(forest, row))
			forest->hits[row - first] = xcalloc(nr_inputs, sizeof(struct call_hits));
	hit_search__run(
		(struct hit_search){ forest->result, table, .direction = forest->view.direction },
		(const struct row *const *)forest->rows->items + first, forest->hits, end - first);
}

struct call_tree *call_forest__tree(struct call_forest *forest, size_t row)
{
	if (!call_forest__has_tree(forest, row))
		return NULL;
	if (row < forest->first || row >= forest->end)
		call_forest__serve_from(forest, row);
	return call_tree__new(forest->result, forest->table, forest->view,
			      forest->hits[row - forest->first]);
}
