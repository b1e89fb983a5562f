/* SPDX-License-Identifier: GPL-2.0 */
/* -c cycles: the program blocks of each row, paired across the sides. */
#pragma once

#include "match/lines/code-position.h"
#include "profile/branches.h"
#include "table/result.h"

struct block_side {
	struct code_position start, end;
	struct timing timing; /* All zeros if this side never ran the block. */
	const struct build_id *build_id;
};

struct program_block {
	struct row *next; /* A copy of the row, for its next block. The largest change is first. */
	struct block_side sides[];
};

/* Sums the blocks of an input. @tables has, for each of its events, a table or NO_PARTNER. */
void result__add_blocks(struct result *result, size_t input, const uint32_t *tables);
/* Leaves @table with the rows that have blocks, whether or not they have samples. */
void table__pair_blocks(struct table *table, struct result *result);
void block_sums__delete(struct block_sums *sums); /* Accepts NULL. */

/* The next row for the same key, or NULL. */
static inline struct row *row__next_block(const struct row *row)
{
	return row->block ? row->block->next : NULL;
}

/* The change in its average cycles. NAN unless both the baseline and @side ran it. */
double program_block__diff(const struct program_block *block, size_t side);

/* How far apart the first runs of a block are on two sides: the Nth from the Nth. */
struct spread {
	unsigned int distances[NR_SPARKS];
	size_t len;
	double percent; /* Their standard error, of their mean. NAN if too few, or all are 0. */
};

struct spread program_block__spread(const struct program_block *block, size_t side);
