// SPDX-License-Identifier: GPL-2.0
#include "hist/hists.h"

void hists__match(const struct hists *leader, struct hists *other)
{
	vector__for_each(&other->entries, entry) {
		const struct hist_entry *pair = hashmap__find(&leader->entries, &entry->key);

		entry->pair = pair ? (uint32_t)(pair - leader->entries.items) : NO_PAIR;
	}
}

void hists__link(struct hists *leader, struct hists *other)
{
	vector__for_each(&other->entries, entry)
		if (entry->pair == NO_PAIR)
			entry->pair = hashmap__id(&leader->entries, &entry->key);
}

void hists__exit(struct hists *hists)
{
	vector__for_each(&hists->runs, run)
		vector__exit(&run->ranges);
	vector__exit(&hists->run_costs);
	vector__exit(&hists->runs);
	vector__exit(&hists->core_kinds);
	hashmap__exit(&hists->entries);
}
