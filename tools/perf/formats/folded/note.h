/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The line in which folded stacks keep what they were summed from, and what their samples missed:
 *
 *	# perfdelta runs=5 lost=250000 0
 *
 * A tool that knows no comments takes it for a stack that cost nothing. With two sides, it has two
 * counts and two of each value, as in runs=5,3.
 */
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum folded_fact {
	FOLDED_RUNS,
	FOLDED_LOST,
	FOLDED_THROTTLED,
	FOLDED_MULTIPLEXED,
	NR_FOLDED_FACTS
};

/* Of one side. Costs are in the unit of the counts. */
struct folded_note {
	double facts[NR_FOLDED_FACTS];
};

/* Prints nothing if each side is one run that missed nothing. */
void folded_notes__print(const struct folded_note *notes, size_t nr_sides, FILE *out);
/*
 * If @line is a note, adds its first and last values to @notes, so files may be concatenated.
 * Returns false if it is a damaged one.
 */
bool folded_notes__add_line(struct folded_note notes[2], const char *line);
