/* SPDX-License-Identifier: GPL-2.0 */
/* Measures the time of a recording, but for the stretches that do not count. */
#pragma once

#include "samples/sample-filter.h"

struct stopwatch {
	/* Sorted by their starts. They may overlap, and each ends just before its `last`. */
	struct ranges pauses;
	size_t next; /* The first that may not be over. */
	uint64_t time; /* On the recording's clock. */
	uint64_t elapsed;
};

/* From @start on, it counts the time that @times admits and that is in none of @stops. */
struct stopwatch stopwatch__init(uint64_t start, const struct ranges *times,
				 const struct ranges *stops);
void stopwatch__exit(struct stopwatch *watch);
/* Moves on to @time, and returns how much of the way counts. */
uint64_t stopwatch__advance(struct stopwatch *watch, uint64_t time);
