/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/arena.h"
#include "lib/hashmap.h"

struct pool_item {
	uint32_t size;
	char data[];
};

/*
 * Keeps one copy of each distinct string or array, and numbers them in order of arrival: equal ids
 * mean equal contents. Id 0 is always the empty one. Contents never move, are followed by a NUL and
 * are aligned for 32-bit numbers. All zeros is an empty pool.
 */
struct pool {
	VECTOR(const struct pool_item *) list; /* Id 1 first. */
	struct hash_index index;
	struct arena arena;
};

uint32_t pool__add(struct pool *pool, const void *data, size_t size);
/* The id that pool__add() would give, or 0 if the pool does not hold these bytes. */
uint32_t pool__find(const struct pool *pool, const void *data, size_t size);
/* Fills the empty @copy, so that every id means the same in both. */
void pool__copy(struct pool *copy, const struct pool *pool);
void pool__exit(struct pool *pool);

static inline uint32_t pool__add_string(struct pool *pool, const char *text)
{
	return pool__add(pool, text, strlen(text));
}

PRINTF_LIKE(2, 3) uint32_t pool__printf(struct pool *pool, const char *format, ...);

/* One more than the highest id. */
static inline size_t pool__count(const struct pool *pool)
{
	return pool->list.len + 1;
}

static inline const char *pool__string(const struct pool *pool, uint32_t id)
{
	return id ? pool->list.items[id - 1]->data : "";
}

/* NULL for the empty one. */
static inline const void *pool__data(const struct pool *pool, uint32_t id)
{
	return id ? pool->list.items[id - 1]->data : NULL;
}

static inline size_t pool__size(const struct pool *pool, uint32_t id)
{
	return id ? pool->list.items[id - 1]->size : 0;
}
