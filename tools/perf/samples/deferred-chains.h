/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel may leave a cookie in a sample, and walk the user stack only on its way back to user
 * mode. That chain comes in a record of its own, with the same cookie, and serves one sample or
 * more. It may even come first, if the thread has moved to another processor.
 */
#pragma once

#include "samples/resolved-sample.h"

/* A copy of a sample that waits for its chain, or behind another that does. */
struct held_sample {
	struct resolved_sample resolved; /* It points into the next two. */
	struct sample sample;
	struct mapped_addresses callers;
	uint64_t cookie;
	bool lacks_chain;
	uint64_t arrival; /* The value of nr_records when it came. */
	struct held_sample *next;
};

/* All zeros is empty. To bound the memory, chains and samples are kept only for a while. */
struct deferred_chains {
	bool in_order; /* Samples come in the order of time, and must leave in that order. */
	bool keeps_parts; /* Otherwise a held sample leaves without them. */
	uint64_t nr_records; /* The samples and chains that have been added. */
	struct chain_generation {
		HASHMAP(struct deferred_chain) chains;
		struct arena addresses;
	} young, old;
	HASHMAP(struct latest_chain) latest; /* By thread; only if in_order. */
	struct held_sample *first, *last;
	size_t nr_held, next_scan;
};

/* Whether even a sample without a cookie has to go through deferred_chains__hold(). */
static inline bool deferred_chains__hold_all(const struct deferred_chains *deferred)
{
	return deferred->in_order && deferred->first;
}

/* These two copy what they are given. Call deferred_chains__release() after each. */
void deferred_chains__hold(struct deferred_chains *deferred,
			   const struct resolved_sample *resolved);
void deferred_chains__add(struct deferred_chains *deferred, const struct resolved_sample *chain);
/*
 * Returns a list of the samples that need wait no longer, for the caller to delete. A sample leaves
 * without its chain if that seems lost, or if @all must leave.
 */
struct held_sample *deferred_chains__release(struct deferred_chains *deferred, bool all);
void deferred_chains__exit(struct deferred_chains *deferred);

void held_samples__delete(struct held_sample *list);
