// SPDX-License-Identifier: GPL-2.0
#include "samples/deferred-chains.h"

enum {
	/* Far more records than perf takes from the other processors before it comes back. */
	MAX_WAIT = 1 << 18,
	MIN_SCAN = 64,
};

struct deferred_chain {
	struct chain_key {
		uint64_t cookie;
		int64_t tid;
	} key;
	const struct mapped_address *addresses;
	size_t len;
};

struct latest_chain {
	int32_t key; /* The tid. */
	uint64_t arrival;
};

static void chain_generation__exit(struct chain_generation *generation)
{
	hashmap__exit(&generation->chains);
	arena__exit(&generation->addresses);
}

static void deferred_chains__count_record(struct deferred_chains *deferred)
{
	if (++deferred->nr_records % MAX_WAIT)
		return;
	chain_generation__exit(&deferred->old);
	deferred->old = deferred->young;
	deferred->young = (struct chain_generation){ 0 };
	deferred->next_scan = 0;
}

/* Appends its chain to @held, if it lacks one and that has come. */
static void deferred_chains__complete(struct deferred_chains *deferred, struct held_sample *held)
{
	if (!held->lacks_chain)
		return;

	struct chain_key key = { held->cookie, held->sample.tid };
	const struct deferred_chain *chain = hashmap__find(&deferred->young.chains, &key);
	/* In user mode, the chain starts with the sample's own address. */
	size_t skip = held->sample.cpumode == PERF_RECORD_MISC_USER;

	chain = chain ?: hashmap__find(&deferred->old.chains, &key);
	if (chain && chain->len > skip)
		vector__append(&held->callers, chain->addresses + skip, chain->len - skip);
	held->lacks_chain = !chain;
}

void deferred_chains__hold(struct deferred_chains *deferred, const struct resolved_sample *resolved)
{
	const struct sample_parts *parts = resolved->sample->parts;
	struct held_sample *held = xcalloc(1, sizeof(*held));

	held->resolved = *resolved;
	held->resolved.sample = &held->sample;
	held->sample = *resolved->sample;
	held->sample.parts = parts && deferred->keeps_parts ? sample_parts__dup(parts) : NULL;
	vector__append(&held->callers, resolved->callers, resolved->nr_callers);
	held->cookie = parts ? parts->cookie : 0;
	held->lacks_chain = held->cookie;
	deferred_chains__complete(deferred, held);
	deferred_chains__count_record(deferred);
	held->arrival = deferred->nr_records;
	*(deferred->nr_held++ ? &deferred->last->next : &deferred->first) = held;
	deferred->last = held;
}

void deferred_chains__add(struct deferred_chains *deferred, const struct resolved_sample *chain)
{
	struct chain_key key = { chain->sample->parts->cookie, chain->sample->tid };
	struct deferred_chain *kept = hashmap__findnew(&deferred->young.chains, &key);

	kept->len = chain->nr_callers;
	if (kept->len)
		kept->addresses = arena__copy(&deferred->young.addresses, chain->callers,
					      kept->len * sizeof(*chain->callers));
	deferred_chains__count_record(deferred);
	if (deferred->in_order)
		hashmap__findnew(&deferred->latest, &chain->sample->tid)->arrival =
			deferred->nr_records;
}

/* In the order of time, a thread's next chain is the one that its waiting samples need. */
static bool deferred_chains__may_come(struct deferred_chains *deferred,
				      const struct held_sample *held)
{
	const struct latest_chain *latest = hashmap__find(&deferred->latest, &held->sample.tid);

	return deferred->nr_records - held->arrival < MAX_WAIT &&
	       (!latest || latest->arrival < held->arrival);
}

struct held_sample *deferred_chains__release(struct deferred_chains *deferred, bool all)
{
	struct held_sample *released = NULL, **end = &released, **link = &deferred->first;

	if (!all && deferred->nr_held < deferred->next_scan)
		return NULL;
	while (*link) {
		struct held_sample *held = *link;

		deferred_chains__complete(deferred, held);
		if (held->lacks_chain && !all && deferred_chains__may_come(deferred, held)) {
			if (deferred->in_order)
				break;
			deferred->last = held;
			link = &held->next;
			continue;
		}
		held->resolved.callers = held->callers.items;
		held->resolved.nr_callers = held->callers.len;
		held->resolved.is_truncated |= held->lacks_chain;
		*link = steal(held->next);
		*end = held;
		end = &held->next;
		deferred->nr_held--;
	}
	/* Out of order, a scan visits every held sample, so wait until their number has doubled. */
	deferred->next_scan = deferred->in_order ? 0 : 2 * deferred->nr_held + MIN_SCAN;
	return released;
}

void held_samples__delete(struct held_sample *list)
{
	for (struct held_sample *next; list; list = next) {
		next = list->next;
		free((void *)list->sample.parts);
		vector__exit(&list->callers);
		free(list);
	}
}

void deferred_chains__exit(struct deferred_chains *deferred)
{
	held_samples__delete(deferred->first);
	chain_generation__exit(&deferred->young);
	chain_generation__exit(&deferred->old);
	hashmap__exit(&deferred->latest);
}
