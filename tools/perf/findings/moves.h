/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Cost that only went from one function to another. To undo a move is to rewrite the paths as if
 * the function were inlined on both sides, or had its new name on both.
 */
#pragma once

#include "findings/paths.h"

/* Beside NO_SYMBOL, which is the caller of the outermost function of a path. */
#define ANY_CALLER (NO_SYMBOL - 1)

struct move {
	enum move_kind kind;
	uint32_t caller, function; /* These calls are rewritten. */
	/* What takes the function's place, the largest first. There are several only without
	 * stacks. */
	VECTOR(struct move_host {
		uint32_t symbol;
		double share;
	}) hosts;
	double amount; /* In a run. */
	bool has_callees; /* Much of the amount is in what the function calls. */
};

struct moves {
	VECTOR(struct move) list; /* In the order in which they are undone. */
};

void moves__exit(struct moves *moves);
bool moves__involve(const struct moves *moves, uint32_t symbol);
/* @symbol itself, unless it took the place of another function. */
uint32_t moves__old_name(const struct moves *moves, uint32_t symbol);

void paths__undo_move(struct paths *paths, const struct move *move);
/* For the paths of another event than the one in which they were found. */
void paths__undo_moves(struct paths *paths, const struct moves *moves);

/* Adds a finding for each function of which at least @least moved. The moves are undone in @paths.
 */
void findings__add_moves(struct findings *findings, const struct moves *moves,
			 const struct paths *paths, double least);
