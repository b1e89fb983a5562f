// SPDX-License-Identifier: GPL-2.0
#include "lib/arena.h"

#include "lib/alloc.h"

enum { SMALLEST_BLOCK = 4 << 10, LARGEST_BLOCK = 1 << 20 };

struct arena_block {
	struct arena_block *previous;
	uint64_t data[];
};

static void arena__add_block(struct arena *arena, size_t at_least)
{
	size_t doubled = min(2 * arena->size + SMALLEST_BLOCK, (size_t)LARGEST_BLOCK);
	size_t size = max(doubled, at_least);
	struct arena_block *block = xcalloc(1, sizeof(*block) + size);

	block->previous = arena->block;
	*arena = (struct arena){ .block = block, .size = size };
}

void *arena__alloc(struct arena *arena, size_t size)
{
	size = (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
	if (!arena->block || size > arena->size - arena->used)
		arena__add_block(arena, size);
	arena->used += size;
	return (char *)arena->block->data + arena->used - size;
}

void *arena__copy(struct arena *arena, const void *data, size_t size)
{
	void *copy = arena__alloc(arena, size + 1);

	return size ? memcpy(copy, data, size) : copy;
}

char *arena__strdup(struct arena *arena, const char *text)
{
	return arena__copy(arena, text, strlen(text));
}

void arena__exit(struct arena *arena)
{
	while (arena->block) {
		struct arena_block *previous = arena->block->previous;

		free(arena->block);
		arena->block = previous;
	}
	*arena = (struct arena){ 0 };
}
