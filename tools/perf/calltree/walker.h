/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Goes once more through the samples of one input that count in a table. Where it is asked only
 * about frames that were summed, it adds no entry, so walkers on several threads can share hists.
 */
#pragma once

#include "calltree/call-tree.h"
#include "hist/locator.h"

struct walker {
	const struct result *result;
	const struct result_input *input;
	struct hists *hists;
	struct locator locator;
	bool rows_name_function;

	const struct sample_range *range, *end_of_ranges; /* Those that are still to come. */
	uint32_t next, end; /* Samples, in the range at hand. */
	const struct profile_sample *sample;
	struct stack callers; /* For self cost, only after walker__read_callers(). */
	size_t nr_counted; /* The frames, from the innermost, in whose rows the sample counts. */
};

struct walker walker__init(const struct result *result, const struct table *table, size_t input);
void walker__exit(struct walker *walker);
/* Turns to the next sample. False at the end. */
bool walker__step(struct walker *walker);

static inline void walker__read_callers(struct walker *walker)
{
	walker->callers = stack_reader__callers(&walker->locator.stacks, &walker->sample->key);
}

/* Depth 0 is the sample's own frame. */
static inline uint32_t walker__frame(const struct walker *walker, size_t depth)
{
	return depth ? stack__at(walker->callers, depth - 1) : walker->sample->key.frame;
}

static ALWAYS_INLINE uint32_t walker__entry(struct walker *walker, size_t depth)
{
	return locator__entry(&walker->locator, walker__frame(walker, depth));
}

/*
 * Where the tree starts for the row of the frame at @depth: a frame further on if the row names the
 * function. It may be OUTERMOST, or beyond the stack. Of a recursion, the innermost frame counts
 * for callers and the outermost for callees.
 */
static inline uint32_t walker__tree_start(const struct walker *walker,
					  enum tree_direction direction, uint32_t depth)
{
	if (direction == TREE_CALLERS)
		return depth + walker->rows_name_function;
	if (!walker->result->inclusive)
		return OUTERMOST;
	if (!walker->rows_name_function)
		return depth;
	return depth ? depth - 1 : NO_DEPTH;
}
