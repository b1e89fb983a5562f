// SPDX-License-Identifier: GPL-2.0
#include "compare/call-forest.h"

#include "hist/locator.h"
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

/* One input's part of it. */
struct searcher {
	const struct search *search;
	struct locator locator;
	struct call_hits **by_entry; /* NULL for the entries of other rows. */
	bool shows_own_frame; /* The row does not name the function, so the tree starts with it. */
};

static uint32_t searcher__entry(struct searcher *searcher, const struct sample_key *sample,
				struct stack callers, size_t depth)
{
	return locator__entry(&searcher->locator,
			      depth ? callers.frames[depth - 1] : sample->frame);
}

static uint32_t searcher__first_depth(const struct searcher *searcher, uint32_t depth)
{
	if (searcher->search->direction == TREE_CALLERS)
		return depth + !searcher->shows_own_frame;
	if (!searcher->search->result->inclusive)
		return OUTERMOST;
	if (searcher->shows_own_frame)
		return depth;
	return depth ? depth - 1 : NO_DEPTH;
}

/* Of a recursion, callers start at the innermost frame and callees at the outermost. */
static void searcher__add_to_rows(struct searcher *searcher, const struct sample_key *sample,
				  uint32_t index)
{
	const struct search *search = searcher->search;
	struct stack callers = { 0 };

	if (search->result->inclusive)
		callers = stack_reader__callers(&searcher->locator.stacks, sample);
	for (size_t depth = 0; depth <= callers.len; depth++) {
		uint32_t entry = searcher__entry(searcher, sample, callers, depth);
		struct call_hits *hits = entry == NO_ENTRY ? NULL : searcher->by_entry[entry];

		if (!hits)
			continue;
		if (!hits->len || vector__last(hits)->sample != index)
			vector__push(hits,
				     { index, searcher__first_depth(searcher, depth), !depth });
		else if (search->direction == TREE_CALLEES)
			vector__last(hits)->depth = searcher__first_depth(searcher, depth);
	}
}

static void searcher__add_to_event(struct searcher *searcher, const struct sample_key *sample,
				   uint32_t index, struct call_hits *hits)
{
	bool outward = searcher->search->direction == TREE_CALLERS;
	struct stack callers = { 0 };

	if (searcher->search->result->inclusive)
		callers = stack_reader__callers(&searcher->locator.stacks, sample);
	for (size_t depth = 0; depth <= callers.len; depth++) {
		if (searcher__entry(searcher, sample, callers, depth) != NO_ENTRY) {
			vector__push(hits, { index, outward ? 0 : OUTERMOST, outward });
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

/* It visits only frames that were summed, so the locator adds no entry and inputs can share hists.
 */
static void search__scan_input(size_t input, void *context)
{
	const struct search *search = context;
	const struct result *result = search->result;
	const struct result_input *own = &result->inputs.items[input];
	struct hists *hists = &search->table->hists[own->side];
	struct searcher searcher = {
		.search = search,
		.locator = locator__init(&result->names->profiles.items[input], &result->sort,
					 &result->filter),
		.by_entry = search__hits_by_entry(search, input),
		.shows_own_frame =
			sort_order__column(&result->sort, NAME_SYMBOL) == result->sort.len,
	};

	for (uint32_t i = 0; i < own->profile->samples.len; i++) {
		const struct sample_key *sample = &own->profile->samples.items[i].key;

		if (own->hists[sample->event] != hists ||
		    !locator__enter(&searcher.locator, hists, sample))
			continue;
		if (search->rows)
			searcher__add_to_rows(&searcher, sample, i);
		else
			searcher__add_to_event(&searcher, sample, i, &search->hits[input]);
	}
	locator__exit(&searcher.locator);
	free((void *)searcher.by_entry);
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

struct call_forest call_forest__init(const struct result *result, const struct table *table)
{
	return (struct call_forest){
		result, table, .view = tree_opts__view(&result->opts->trees, result->inclusive)
	};
}

void call_forest__exit(struct call_forest *forest)
{
	free_hits(forest->hits, (forest->end - forest->first) * forest->result->inputs.len);
}

static bool call_forest__has_tree(const struct call_forest *forest, size_t row)
{
	return forest->result->opts->trees.shown &&
	       result__reaches(forest->result, forest->table, forest->table->rows.items[row],
			       forest->view.limit);
}

static void call_forest__serve_from(struct call_forest *forest, size_t first)
{
	const struct table *table = forest->table;
	size_t nr_sides = forest->result->nr_sides, end = first;
	double room = 0;

	for (size_t side = 0; side < nr_sides; side++)
		room += HITS_PER_SAMPLE * (double)table->hists[side].total.all.samples;
	for (; end < table->rows.len && room >= 0; end++)
		for (size_t side = 0; side < nr_sides && call_forest__has_tree(forest, end); side++)
			room -= (double)row__cost(table->rows.items[end], side).samples;

	call_forest__exit(forest);
	forest->first = first;
	forest->end = end;
	forest->hits =
		search__run((struct search){ forest->result, table, forest->view.direction,
					     (const struct row *const *)table->rows.items + first,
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
