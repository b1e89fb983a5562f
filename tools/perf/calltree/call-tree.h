/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The call tree of a row or of a whole event, with all sides in one. A node is a run of the stacks
 * that pass through it, and unfolding it sorts these by their next function. So a tree costs only
 * what is looked at, and a path that one side lacks is a node like any other.
 */
#pragma once

#include "table/result.h"

/* A sample that counts in a tree. */
struct call_hit {
	uint32_t sample;
	uint32_t depth : 31; /* Of the first frame to show; 0 is the sample's own. */
	uint32_t is_self : 1; /* The root was running. */
};

#define NO_DEPTH 0x7fffffff /* There is no frame to show. */
#define OUTERMOST (NO_DEPTH - 1)

struct call_hits {
	struct call_hit *items;
	size_t len, capacity;
};

struct call_node {
	struct call_node *parent, *next; /* Siblings come largest first, on whichever side. */
	struct call_node *first_child; /* Set when call_tree__next() first steps from it. */
	const struct name *function; /* NULL in the root. */
	/*
	 * The node as a row, which has no key. Its inclusive cost is that of the stacks that
	 * take this path. Its self cost is the part in which the innermost function on the path was
	 * running: the node's among callees, and the root's among callers.
	 */
	struct row *row;
	size_t depth; /* 0 in the root. */
	/* If it stands for a run of frames: how many, and the last. `function` is the first. */
	size_t nr_folded;
	const struct name *last_folded;
	bool is_settled; /* Its children are final. */
	size_t start, end; /* Its part of the tree's paths. Empty once it is unfolded. */
};

struct call_tree {
	const struct result *result;
	const struct table *table;
	struct tree_view view;
	struct call_node *root;
	bool has_omissions; /* A node that was unfolded had a child below the limit. */
	VECTOR(struct call_path) paths;
	struct arena arena;
};

/*
 * Front ends get their trees from call-forest.h. @hits has a list for each input. It borrows
 * @result, and holds the values of the method that this had when a node was made.
 */
struct call_tree *call_tree__new(const struct result *result, const struct table *table,
				 struct tree_view view, const struct call_hits *hits);
void call_tree__delete(struct call_tree *tree); /* Accepts NULL. */
DEFINE_SCOPED(call_tree)

/* Without a limit, this is known without unfolding @node. */
bool call_tree__has_children(struct call_tree *tree, struct call_node *node);

enum { MIN_FOLDED_FRAMES = 4 };

/* Whether the two are within 1% of each other on every side. */
bool row__costs_as_much(const struct row *row, const struct row *other, size_t nr_sides);

/* The walk, which has each node before its children and unfolds as it goes. NULL at the end. */
struct call_node *call_tree__next(struct call_tree *tree, struct call_node *node);
/* The same step, but over all that is below @node. */
struct call_node *call_node__skip(const struct call_node *node);

/* The node's function as a table shows it, for the caller to free. */
char *call_tree__label(const struct call_tree *tree, const struct call_node *node);
