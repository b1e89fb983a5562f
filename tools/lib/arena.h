/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/macros.h"

/* Memory that never moves and is freed all at once. All zeros is an empty arena. */
struct arena {
	struct arena_block *block;
	size_t used, size;
};

/* Zeroed, and aligned for pointers and 64-bit numbers. */
__attribute__((returns_nonnull)) void *arena__alloc(struct arena *arena, size_t size);
/* A copy of @size bytes with a NUL after them. */
__attribute__((returns_nonnull)) void *arena__copy(struct arena *arena, const void *data,
						   size_t size);
char *arena__strdup(struct arena *arena, const char *text);
void arena__exit(struct arena *arena);
