// SPDX-License-Identifier: GPL-2.0
#include "ui/view/view-lines.h"

#include "branch/blocks.h"
#include "calltree/call-forest.h"
#include "calltree/row-survey.h"

/* What one unfolding may spend, in stacks that are moved on by a frame: a third of a second. */
#define UNFOLD_BUDGET 6000000
#define NODE_COST 100

struct line_state {
	uint64_t key; /* Its mark. */
	bool open;
};

struct row_tree {
	size_t key; /* The row's place. */
	struct call_tree *tree;
};

/* FNV-1a. */
#define FIRST_MARK 0xcbf29ce484222325

static uint64_t mark__add_number(uint64_t mark, uint64_t number)
{
	return (mark ^ number) * 0x100000001b3;
}

static uint64_t mark__add_name(uint64_t mark, const struct name *name, const struct names *names)
{
	if (name->key.scope)
		mark = mark__add_name(mark, names__get(names, name->key.scope), names);
	for (const char *byte = name->text; *byte; byte++)
		mark = mark__add_number(mark, (unsigned char)*byte);
	return mark__add_number(mark, name->key.number);
}

/* These two go by position in the sorter. Rows and names are read in their own order, for speed. */
static uint64_t *listing__mark_rows(const struct listing *listing)
{
	const struct result *result = listing->columns->result;
	const struct names *names = result->names;
	AUTO_FREE uint64_t *by_name = xcalloc(names->all.len, sizeof(*by_name));
	uint64_t *marks = xcalloc(listing->sorter.rows.len, sizeof(*marks)), *mark = marks;

	for (size_t id = 0; id < names->all.len; id++)
		by_name[id] = mark__add_name(FIRST_MARK, names__get(names, id), names);
	vector__for_each(&listing->sorter.rows, row) {
		*mark = FIRST_MARK;
		for (size_t key = 0; key < result->sort.len; key++)
			*mark = mark__add_number(*mark, by_name[(*row)->key->names[key]]);
		mark++;
	}
	return marks;
}

static bool *listing__search_rows(const struct listing *listing, const char *text)
{
	const struct result *result = listing->columns->result;
	const struct names *names = result->names;
	AUTO_FREE bool *by_name = xcalloc(names->all.len, sizeof(*by_name));
	bool *found = xcalloc(listing->sorter.rows.len, sizeof(*found));

	for (size_t id = 0; id < names->all.len; id++)
		by_name[id] = strcasestr(names__get(names, id)->text, text);
	for (size_t i = 0; i < listing->sorter.rows.len; i++)
		for (size_t key = 0; key < result->sort.len; key++)
			found[i] |= by_name[listing->sorter.rows.items[i]->key->names[key]];
	return found;
}

static void listing__forget_trees(struct listing *listing)
{
	vector__for_each(&listing->trees, known)
		call_tree__delete(known->tree);
	hashmap__exit(&listing->trees);
	memset(&listing->trees, 0, sizeof(listing->trees));
}

void listing__drop_columns(struct listing *listing)
{
	row_sorter__reset(&listing->sorter);
	perf_hpp_list__delete(steal(listing->columns));
}

void listing__close(struct listing *listing)
{
	listing__forget_trees(listing);
	listing__drop_columns(listing);
	row_sorter__exit(&listing->sorter);
	vector__exit(&listing->rows);
	vector__exit(&listing->lines);
	free(listing->is_parent);
	free(listing->row_marks);
	*listing = (struct listing){ .state = listing->state };
}

void listing__move(struct listing *to, struct listing *from)
{
	struct listing_state state = to->state;

	*to = *from;
	to->state = state;
	*from = (struct listing){ .state = from->state };
}

void listing__exit(struct listing *listing)
{
	listing__close(listing);
	hashmap__exit(&listing->state.folds);
}

static struct call_forest listing__forest(const struct listing *listing)
{
	return call_forest__init(listing->columns->result, listing->columns->table,
				 &listing->columns->rows);
}

static struct listing_line listing__row_line(const struct listing *listing, size_t index)
{
	const struct listing_row *row = &listing->rows.items[index];

	return (struct listing_line){ listing->columns->rows.items[row->index], .mark = row->mark,
				      .row_index = index };
}

bool listing__has_children(struct listing *listing, const struct listing_line *line)
{
	const struct result *result = listing->columns->result;
	const struct table *table = listing->columns->table;

	if (line->node)
		return call_tree__has_children(line->tree, line->node);
	if (!result->opts->trees.shown)
		return false;
	if (!listing->is_parent)
		listing->is_parent =
			table__find_parents(table, result, listing__forest(listing).view);
	return listing->is_parent[line->row->position];
}

bool listing__is_open(const struct listing *listing, const struct listing_line *line)
{
	const struct line_state *state = hashmap__find(&listing->state.folds, &line->mark);

	return state && state->open;
}

static void listing__set_open(struct listing *listing, const struct listing_line *line, bool open)
{
	hashmap__findnew(&listing->state.folds, &line->mark)->open = open;
}

/*
 * @line, with the root of its tree if it is a row. It must have children. A @forest serves many
 * rows in one pass; for a single one it is NULL.
 */
static struct listing_line listing__rooted(struct listing *listing, struct call_forest *forest,
					   struct listing_line line)
{
	if (line.node)
		return line;

	const struct perf_hpp_list *list = listing->columns;
	size_t place = line.row->position;
	struct row_tree *known = hashmap__findnew(&listing->trees, &place);

	if (!known->tree && forest)
		known->tree = call_forest__tree(forest, listing->rows.items[line.row_index].index);
	else if (!known->tree)
		known->tree = call_tree__of_row(list->result, list->table, line.row,
						listing__forest(listing).view);
	line.tree = known->tree;
	line.node = known->tree->root;
	return line;
}

/* A walk below a line, with each node before its children. */
struct descent {
	struct listing_line line;
	const struct call_node *top;
	VECTOR(uint64_t) marks; /* Of the nodes above the line, from the top down. */
};

static struct descent descent__init(struct listing_line rooted)
{
	return (struct descent){ rooted, .top = rooted.node };
}

static void descent__exit(struct descent *descent)
{
	vector__exit(&descent->marks);
}

/* Steps to the first child if @deeper, and otherwise past all children. False at the end. */
static bool descent__step(struct descent *descent, bool deeper)
{
	struct listing_line *line = &descent->line;
	struct call_node *next =
		deeper ? call_tree__next(line->tree, line->node) : call_node__skip(line->node);

	if (!next || next->depth <= descent->top->depth)
		return false;
	vector__push(&descent->marks, line->mark);
	descent->marks.len = next->depth - descent->top->depth;
	line->node = next;
	line->mark = mark__add_name(*vector__last(&descent->marks), next->function,
				    line->tree->result->names);
	return true;
}

/* It asks every line whether it has children, so that drawing finds the answers ready. */
static void listing__add_row(struct listing *listing, struct call_forest *forest,
			     struct listing_line line)
{
	struct listing_line block = line;

	do {
		vector__push(&listing->lines, block);
		block.mark++;
	} while (listing->columns->table->blocks && (block.row = row__next_block(block.row)));
	if (!listing__has_children(listing, &line) || !listing__is_open(listing, &line))
		return;

	CLEANUP(descent__exit)
	struct descent descent = descent__init(listing__rooted(listing, forest, line));

	while (descent__step(&descent, listing__has_children(listing, &descent.line) &&
					       listing__is_open(listing, &descent.line)))
		vector__push(&listing->lines, descent.line);
}

/* A node that is gone leaves the selection to its row, and a row to the first line. */
static size_t listing__find_selection(const struct listing *listing)
{
	size_t of_row = 0;

	for (size_t i = 0; i < listing->lines.len; i++) {
		if (listing->lines.items[i].mark == listing->state.selected_line)
			return i;
		if (listing->lines.items[i].mark == listing->state.selected_row)
			of_row = i;
	}
	return of_row;
}

static void listing__lay_out(struct listing *listing)
{
	CLEANUP(call_forest__exit) struct call_forest forest = listing__forest(listing);

	listing->lines.len = 0;
	for (size_t i = 0; i < listing->rows.len; i++)
		listing__add_row(listing, &forest, listing__row_line(listing, i));
	listing->selection = listing__find_selection(listing);
	if (!listing->state.selected_line && listing->lines.len)
		listing->state.selected_line = listing->lines.items[0].mark;
}

void listing__list(struct listing *listing, const char *search)
{
	AUTO_FREE bool *found = *search ? listing__search_rows(listing, search) : NULL;

	listing->row_marks = listing->row_marks ?: listing__mark_rows(listing);
	listing->rows.len = 0;
	for (size_t i = 0; i < listing->sorter.order.len; i++) {
		size_t position = listing->sorter.order.items[i];

		if (!found || found[position])
			vector__push(&listing->rows, { listing->row_marks[position], i });
	}
	listing__lay_out(listing);
}

void listing__select(struct listing *listing, size_t line)
{
	if (!listing->lines.len)
		return;
	listing->selection = min(line, listing->lines.len - 1);

	const struct listing_line *selected = &listing->lines.items[listing->selection];

	listing->state.is_chosen = true;
	listing->state.selected_line = selected->mark;
	listing->state.selected_row = listing->rows.items[selected->row_index].mark;
}

/* An only child is opened with its parent, so that each step shows a choice. */
static void listing__open_to_fork(struct listing *listing, struct listing_line line)
{
	CLEANUP(descent__exit)
	struct descent descent = descent__init(listing__rooted(listing, NULL, line));

	do
		listing__set_open(listing, &descent.line, true);
	while (listing__has_children(listing, &descent.line) && descent__step(&descent, true) &&
	       !descent.line.node->next);
}

void listing__toggle_selection(struct listing *listing)
{
	struct listing_line line = listing->lines.items[listing->selection];

	listing__select(listing, listing->selection);
	if (listing__is_open(listing, &line))
		listing__set_open(listing, &line, false);
	else
		listing__open_to_fork(listing, line);
	listing__lay_out(listing);
}

/* Spares nodes below @percent. Adds its work to @spent, and stops once that is over the budget. */
static void listing__open_below(struct listing *listing, struct call_forest *forest,
				struct listing_line line, double percent, size_t *spent)
{
	CLEANUP(descent__exit)
	struct descent descent = descent__init(listing__rooted(listing, forest, line));
	const struct call_node *top = descent.top;
	const struct call_tree *tree = descent.line.tree;
	bool deeper;

	/* Finding a row's stacks costs several times as much as a step along them. */
	*spent += line.node ? 0 : 8 * (top->end - top->start);
	do {
		const struct call_node *node = descent.line.node;

		deeper = result__reaches(tree->result, tree->table, node->row, percent);
		if (!deeper || listing__is_open(listing, &descent.line))
			continue;
		*spent += NODE_COST + node->end - node->start;
		listing__set_open(listing, &descent.line, true);
	} while (descent__step(&descent, deeper) && *spent < UNFOLD_BUDGET);
}

bool listing__unfold_selection(struct listing *listing)
{
	const struct perf_hpp_list *list = listing->columns;
	struct listing_line line = listing->lines.items[listing->selection];
	double whole = 0;
	size_t spent = 0;

	for (size_t side = 0; side < list->result->nr_sides; side++) {
		struct share share = result__share(list->result, list->table,
						   line.node ? line.node->row : line.row, side);

		whole = max(whole, share__percent(&share));
	}
	listing__select(listing, listing->selection);
	listing__open_below(listing, NULL, line, whole * SLIGHT_PERCENT / 100, &spent);
	listing__lay_out(listing);
	return spent < UNFOLD_BUDGET;
}

bool listing__unfold_all(struct listing *listing)
{
	CLEANUP(call_forest__exit) struct call_forest forest = listing__forest(listing);
	size_t spent = 0;

	for (size_t i = 0; i < listing->rows.len && spent < UNFOLD_BUDGET; i++) {
		struct listing_line line = listing__row_line(listing, i);

		if (result__reaches(forest.result, forest.table, line.row, SLIGHT_PERCENT) &&
		    listing__has_children(listing, &line))
			listing__open_below(listing, &forest, line, SLIGHT_PERCENT, &spent);
	}
	listing__lay_out(listing);
	return spent < UNFOLD_BUDGET;
}

void listing__fold_all(struct listing *listing)
{
	hashmap__exit(&listing->state.folds);
	memset(&listing->state.folds, 0, sizeof(listing->state.folds));
	listing__forget_trees(listing);
	listing__lay_out(listing);
	listing__select(listing, listing->selection);
}
