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

static void hists__start_run(struct hists *hists, const struct profile *profile,
			     const struct profile_event *event)
{
	if (!hists->runs.len) {
		hists->event = profile__string(profile, event->name);
		hists->unit = profile__string(profile, event->unit);
		hists->decimals = event->decimals;
	}
	if (!hists->runs.len || vector__last(&hists->runs)->profile != profile)
		vector__push(&hists->runs, { .profile = profile });
	vector__push(&vector__last(&hists->runs)->events, event - profile->events.items);
}

static struct core_kind *hists__core_kind(struct hists *hists, const char *name)
{
	vector__for_each(&hists->core_kinds, kind)
		if (!strcmp(kind->name, name))
			return kind;
	return vector__push(&hists->core_kinds, { .name = name });
}

void hists__add_run(struct hists *const *by_event, const struct profile_names *names,
		    const struct sort_order *order, const struct filter *filter)
{
	const struct profile *profile = names->profile;
	struct hist_key key = { 0 };
	AUTO_FREE uint64_t *periods = xcalloc(profile->events.len, sizeof(*periods));

	for (size_t i = 0; i < profile->events.len; i++)
		if (by_event[i])
			hists__start_run(by_event[i], profile, &profile->events.items[i]);

	vector__for_each(&profile->samples, sample) {
		struct hists *hists = by_event[sample->key.event];
		bool admitted = filter__admits(filter, names, &sample->key);

		if (!hists)
			continue;
		periods[sample->key.event] += sample->cost.period;
		hist_total__add(&hists->total, &sample->cost, admitted);
		hist_total__add(&vector__last(&hists->runs)->total, &sample->cost, admitted);
		if (!admitted)
			continue;
		for (size_t i = 0; i < order->len; i++)
			key.names[i] = sort_key__id(order->keys[i], names, &sample->key);
		hists__add(hists, &key, &sample->cost);
	}

	for (size_t i = 0; i < profile->events.len; i++)
		if (by_event[i] && profile->events.items[i].core_kind)
			hists__core_kind(by_event[i], profile__string(profile, profile->events.items[i].core_kind))->period += periods[i];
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
	vector__for_each(&hists->runs, run) {
		vector__exit(&run->costs);
		vector__exit(&run->events);
	}
	vector__exit(&hists->runs);
	vector__exit(&hists->core_kinds);
	hashmap__exit(&hists->entries);
}
