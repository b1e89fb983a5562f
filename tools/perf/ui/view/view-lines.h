/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The lines of one event. Rows and nodes come and go with their result, so what the user did to
 * them is kept by their marks: hashes of their names, which are the same in the next result.
 */
#pragma once

#include "calltree/call-tree.h"
#include "ui/columns/row-sorter.h"

/* Unfolding many lines leaves those closed that are below this percentage of the whole. */
#define SLIGHT_PERCENT 0.5

/* What outlasts a result. All zeros is everything folded, and the first line selected. */
struct listing_state {
	HASHMAP(struct line_state) folds;
	uint64_t selected_row, selected_line;
	bool is_chosen; /* By the user. Otherwise it is just the row that came first. */
};

struct listing_line {
	const struct row *row; /* For a node, that of its tree. */
	struct call_tree *tree; /* These two are NULL but for a node. */
	struct call_node *node;
	uint64_t mark;
	uint32_t row_index; /* In `rows`. */
};

/* All zeros is closed. To open it, give it columns, sort their rows and list these. */
struct listing {
	struct listing_state state;
	struct perf_hpp_list *columns;
	VECTOR(struct listing_row {
		uint64_t mark;
		size_t index; /* In the rows of `columns`. */
	}) rows; /* Those that were found, in order. */
	VECTOR(struct listing_line) lines;
	size_t selection;

	/* These outlast a change of columns. */
	struct row_sorter sorter;
	uint64_t *row_marks; /* By position in the sorter. */
	HASHMAP(struct row_tree) trees;
	bool *is_parent; /* See table__find_parents(). NULL until it is asked for. */
};

void listing__drop_columns(struct listing *listing);
/* Lets go of the result, and keeps the state. */
void listing__close(struct listing *listing);
/* Moves all but the state, into a listing that is closed. That closes @from. */
void listing__move(struct listing *to, struct listing *from);
void listing__exit(struct listing *listing);

/* Makes lines of the rows that have @search in a key. */
void listing__list(struct listing *listing, const char *search);
void listing__select(struct listing *listing, size_t line);

bool listing__has_children(struct listing *listing, const struct listing_line *line);
bool listing__is_open(const struct listing *listing, const struct listing_line *line);
void listing__toggle_selection(struct listing *listing);
/* These two return false if they stopped at their bound. Another call then goes further. */
bool listing__unfold_selection(struct listing *listing);
bool listing__unfold_all(struct listing *listing);
void listing__fold_all(struct listing *listing);
