// SPDX-License-Identifier: GPL-2.0
#include "lib/pool.h"

#include <stdarg.h>
#include <stdio.h>

static uint32_t pool__lookup(const struct pool *pool, uint32_t hash, const void *data, size_t size)
{
	hash_index__for_each_match(&pool->index, hash, slot) {
		const struct pool_item *item = pool->list.items[slot->number - 1];

		if (item->size == size && !memcmp(item->data, data, size))
			return slot->number;
	}
	return 0;
}

uint32_t pool__find(const struct pool *pool, const void *data, size_t size)
{
	return size ? pool__lookup(pool, hash_bytes(data, size), data, size) : 0;
}

uint32_t pool__add(struct pool *pool, const void *data, size_t size)
{
	if (!size)
		return 0;

	uint32_t hash = hash_bytes(data, size), id = pool__lookup(pool, hash, data, size);

	if (id)
		return id;

	struct pool_item *item = arena__alloc(&pool->arena, sizeof(*item) + size + 1);

	item->size = size;
	memcpy(item->data, data, size);
	hash_index__add(&pool->index, hash, pool->list.len);
	vector__push(&pool->list, item);
	return pool->list.len;
}

uint32_t pool__printf(struct pool *pool, const char *format, ...)
{
	AUTO_FREE char *text = NULL;
	char room[256];
	va_list args;

	/* Most names fit, and allocating for each would double the time. */
	va_start(args, format);
	size_t len = vsnprintf(room, sizeof(room), format, args);
	va_end(args);
	if (len < sizeof(room))
		return pool__add_string(pool, room);

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	return pool__add_string(pool, text);
}

void pool__copy(struct pool *copy, const struct pool *pool)
{
	vector__for_each(&pool->list, item)
		pool__add(copy, (*item)->data, (*item)->size);
}

void pool__exit(struct pool *pool)
{
	vector__exit(&pool->list);
	free(pool->index.slots);
	arena__exit(&pool->arena);
	*pool = (struct pool){ 0 };
}
