// SPDX-License-Identifier: GPL-2.0
#include "lib/hashmap.h"

enum { FIRST_SLOTS = 16 };

static void hash_index__place(struct hash_index *index, struct hash_slot slot)
{
	uint32_t at = slot.hash & index->mask;

	while (index->slots[at].number)
		at = (at + 1) & index->mask;
	index->slots[at] = slot;
}

static void hash_index__grow(struct hash_index *index)
{
	size_t old_count = index->slots ? (size_t)index->mask + 1 : 0;
	size_t count = old_count ? 2 * old_count : FIRST_SLOTS;
	AUTO_FREE struct hash_slot *old = index->slots;

	if (count > INT32_MAX)
		out_of_memory();
	index->slots = xcalloc_table(count, sizeof(*index->slots));
	index->mask = count - 1;
	for (size_t i = 0; i < old_count; i++)
		if (old[i].number)
			hash_index__place(index, old[i]);
}

void hash_index__insert(struct hash_index *index, struct hash_slot slot, size_t count)
{
	if (!index->slots || count > index->mask / 4 * 3)
		hash_index__grow(index);
	hash_index__place(index, slot);
}
