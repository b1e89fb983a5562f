// SPDX-License-Identifier: GPL-2.0
#include "hist/hists.h"

static void hist_total__add(struct hist_total *total, const struct cost *cost, bool admitted)
{
	cost__add(&total->all, cost);
	if (admitted)
		cost__add(&total->admitted, cost);
}

static void hists__add(struct hists *hists, const struct hist_key *key, const struct cost *cost)
{
	struct hist_run *run = vector__last(&hists->runs);
	uint32_t position = hashmap__id(&hists->entries, key);

	while (run->costs.len <= position)
		vector__push(&run->costs, { 0 });
	cost__add(&run->costs.items[position], cost);
	cost__add(&hists->entries.items[position].cost, cost);
}

void hists__add_run(struct hists *const *by_event, const struct profile_names *names,
		    const struct sort_order *order, const struct filter *filter)
{
	const struct profile *profile = names->profile;
	struct hist_key key = { 0 };

	for (size_t i = 0; i < profile->events.len; i++)
		if (by_event[i])
			vector__push(&by_event[i]->runs, { 0 });

	vector__for_each(&profile->samples, sample) {
		struct hists *hists = by_event[sample->key.event];
		bool admitted = filter__admits(filter, names, &sample->key);

		if (!hists)
			continue;
		hist_total__add(&hists->total, &sample->cost, admitted);
		hist_total__add(&vector__last(&hists->runs)->total, &sample->cost, admitted);
		if (!admitted)
			continue;
		for (size_t i = 0; i < order->len; i++)
			key.names[i] = order->keys[i]->id(names, &sample->key);
		hists__add(hists, &key, &sample->cost);
	}
}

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
		vector__exit(&run->costs);
	vector__exit(&hists->runs);
	hashmap__exit(&hists->entries);
}
