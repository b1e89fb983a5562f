// SPDX-License-Identifier: GPL-2.0
#include "findings/path-sums.h"

void path_sums__add(struct path_sums *sums, struct path_cost own, struct arena *arena)
{
	size_t size = own.len * sizeof(*own.functions);
	uint32_t hash = hash_bytes(own.functions, size) ^ hash_bytes(&own.run, sizeof(own.run));

	hash_index__for_each_match(&sums->index, hash, slot) {
		struct path_cost *known = &sums->costs.items[slot->number - 1];

		if (known->run == own.run && known->len == own.len &&
		    !memcmp(known->functions, own.functions, size)) {
			cost__add(&known->cost, &own.cost);
			return;
		}
	}
	if (arena)
		own.functions = memcpy(arena__alloc(arena, size), own.functions, size);
	path_sums__add_unique(sums, &own);
	hash_index__insert(&sums->index, (struct hash_slot){ hash, sums->costs.len },
			   sums->nr_indexed++);
}

struct path_costs path_sums__finish(struct path_sums *sums)
{
	free(sums->index.slots);
	return sums->costs;
}
