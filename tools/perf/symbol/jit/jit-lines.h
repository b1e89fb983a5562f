/* SPDX-License-Identifier: GPL-2.0 */
/* The source lines in a jitdump's debug records. */
#pragma once

#include "lib/cursor.h"
#include "lib/pool.h"

/* It holds up to the next one of its function. */
struct jit_line {
	uint64_t position; /* From the start of the function, as the runtime gave it. */
	const char *file;
	uint32_t line;
	uint32_t order; /* In its record. Of two for one position, the later wins. */
};

/* All zeros is an empty one. */
struct jit_lines {
	VECTOR(struct jit_line) entries; /* Those of a function are together, by position. */
	struct pool files;
	uint64_t lowest_position;
};

/*
 * Appends the lines in the body of a debug @record, for the function @name of @size bytes. Returns
 * how many they are, which is 0 if the record does not fit that function.
 */
size_t jit_lines__add(struct jit_lines *lines, struct cursor record, const char *name,
		      uint64_t size);
/* The line at @position in the function that has @count lines from @first on, or NULL. */
const struct jit_line *jit_lines__find(const struct jit_lines *lines, size_t first, size_t count,
				       uint64_t position);
void jit_lines__exit(struct jit_lines *lines);
