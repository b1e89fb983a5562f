/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A vector with an index. Items stay in the order of their arrival, so an item's position is a
 * small, lasting id for its key, and vector__for_each() works. All zeros is an empty map.
 *
 * An item starts with a member called `key`. Keys are hashed and compared as bytes, so they must
 * have no padding.
 */
#pragma once

#include "lib/vector.h"

/* Multiplying by it spreads the low bits of a number over the high ones. */
#define GOLDEN_RATIO 0x9e3779b97f4a7c15ULL

struct hash_slot {
	uint32_t hash;
	uint32_t number; /* The item's position plus one; 0 in a free slot. */
};

/* Open addressing with linear probing, over items that are stored elsewhere. */
struct hash_index {
	struct hash_slot *slots;
	uint32_t mask;
};

static ALWAYS_INLINE uint32_t hash_bytes(const void *data, size_t size)
{
	const char *bytes = data;
	uint64_t hash = size, word;

	for (; size >= sizeof(word); size -= sizeof(word), bytes += sizeof(word)) {
		memcpy(&word, bytes, sizeof(word));
		hash = (hash ^ word) * GOLDEN_RATIO;
		hash ^= hash >> 32;
	}
	word = 0;
	if (size)
		memcpy(&word, bytes, size);
	return (hash ^ word) * GOLDEN_RATIO >> 32;
}

/* Visits the slots that hold @hash_value; each may be the key that is looked for. */
#define hash_index__for_each_match(index, hash_value, slot)                                 \
	for (const struct hash_slot *slot =                                                 \
		     (index)->slots ? &(index)->slots[(hash_value) & (index)->mask] : NULL; \
	     slot && slot->number;                                                          \
	     slot = &(index)->slots[(slot - (index)->slots + 1) & (index)->mask])           \
		if (slot->hash == (hash_value))

/* Adds @slot to an index that has @count of them. */
void hash_index__insert(struct hash_index *index, struct hash_slot slot, size_t count);

/* Indexes one more item. @position is also the number of items before it. */
static inline void hash_index__add(struct hash_index *index, uint32_t hash, size_t position)
{
	hash_index__insert(index, (struct hash_slot){ hash, position + 1 }, position);
}

static ALWAYS_INLINE void *hash_index__find(const struct hash_index *index, uint32_t hash,
					    const void *items, size_t item_size, const void *key,
					    size_t key_size)
{
	hash_index__for_each_match(index, hash, slot) {
		char *item = (char *)items + (slot->number - 1) * item_size;

		if (likely(!memcmp(item, key, key_size)))
			return item;
	}
	return NULL;
}

#define HASHMAP(type)                    \
	struct {                         \
		type *items;             \
		size_t len, capacity;    \
		struct hash_index index; \
	}

#define hashmap__exit(map) (free((map)->items), free((map)->index.slots))

#define hashmap__find_hashed(map, key_pointer, hash_value)                               \
	((typeof((map)->items))hash_index__find(&(map)->index, hash_value, (map)->items, \
						sizeof(*(map)->items), key_pointer,      \
						sizeof((map)->items->key)))

/* The item whose key equals *@key_pointer, or NULL. */
#define hashmap__find(map, key_pointer)                                                    \
	({                                                                                 \
		const typeof((map)->items->key) *sought_ = (key_pointer);                  \
		hashmap__find_hashed(map, sought_, hash_bytes(sought_, sizeof(*sought_))); \
	})

#define hashmap__findnew_hashed(map, key_pointer, hash_value)                                \
	({                                                                                   \
		uint32_t hash_ = (hash_value);                                               \
		typeof((map)->items) found_ = hashmap__find_hashed(map, key_pointer, hash_); \
		if (unlikely(!found_)) {                                                     \
			hash_index__add(&(map)->index, hash_, (map)->len);                   \
			found_ = vector__push(map, { .key = *(key_pointer) });               \
		}                                                                            \
		found_;                                                                      \
	})

/* The same, but adds a missing item, zeroed but for its key. That moves the other items. */
#define hashmap__findnew(map, key_pointer)                                           \
	({                                                                           \
		const typeof((map)->items->key) *key_ = (key_pointer);               \
		hashmap__findnew_hashed(map, key_, hash_bytes(key_, sizeof(*key_))); \
	})

/* The position of the item with this key, which is added if it is missing. */
#define hashmap__id(map, key_pointer)                                            \
	({                                                                       \
		typeof((map)->items) item_ = hashmap__findnew(map, key_pointer); \
		(uint32_t)(item_ - (map)->items);                                \
	})

/*
 * In a large map a lookup waits for memory twice, for the slot and then for the item. To let the
 * waits overlap, ask for the slots of a few dozen keys, then for their items, and only then look
 * them up.
 */
static inline void hash_index__prefetch(const struct hash_index *index, uint32_t hash)
{
	if (index->slots)
		__builtin_prefetch(&index->slots[hash & index->mask]);
}
