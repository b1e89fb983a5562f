/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The JIT maps that `perfdelta run` stores in the appendix "PERFDELTA-JITMAP". Each is a pid, a
 * size and the text. The numbers are little-endian and have 64 bits.
 */
#pragma once

#include "lib/cursor.h"
#include "lib/vector.h"

/* All zeros is none. */
struct stored_maps {
	VECTOR(uint8_t) bytes;
	bool were_taken; /* A process of the run that has no map here wrote none. */
};

void stored_maps__add(struct stored_maps *maps, int32_t pid, const void *text, size_t size);
/* Returns 0, or -1 with errno set. */
int stored_maps__append(const struct stored_maps *maps, int fd);
/* Finds none in a recording that has none, or whose end is damaged. */
void stored_maps__read(struct stored_maps *maps, int fd, uint64_t file_size);
/* The text of a process's map. It is empty if there is none. */
struct cursor stored_maps__find(const struct stored_maps *maps, int32_t pid);
void stored_maps__exit(struct stored_maps *maps);
