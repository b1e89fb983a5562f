/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "profile/profile.h"

/* What a sample is summed by, apart from its offset and callers. There are few of these. */
struct tally_group {
	struct tally_group_key {
		uint32_t event, labels, dso, level;
	} key;
};

/* Becomes a profile_sample. Its key has an offset, since a frame would cost a second lookup. */
struct tally {
	struct tally_key {
		uint64_t offset;
		uint32_t group, callers;
	} key;
	struct cost cost;
};

enum { TALLY_BATCH_SIZE = 64 };

struct tally_index {
	struct hash_index sums;
	size_t count;
};

/*
 * In a large program most stacks have just one sum. So the first sum of a stack is found by that
 * stack alone, with one lookup, and only the others by their keys, with a second.
 */
struct tallies {
	struct stack_table *stacks; /* The profile's. */
	HASHMAP(struct tally_group) groups;
	VECTOR(struct tally) sums;
	struct tally_index by_stack, by_key;
	/* Samples whose slots are being fetched, so that their cache misses overlap. */
	struct batched_sample {
		struct tally_key key;
		uint64_t period;
		uint32_t hash;
	} batch[TALLY_BATCH_SIZE];
	size_t nr_batched;
};

void tallies__flush(struct tallies *tallies);

static ALWAYS_INLINE void tallies__add(struct tallies *tallies, struct tally_key key,
				       uint64_t period)
{
	struct batched_sample *sample = &tallies->batch[tallies->nr_batched++];

	sample->key = key;
	sample->period = period;
	sample->hash = hash_bytes(&key, sizeof(key));
	hash_index__prefetch(&tallies->by_key.sums, sample->hash);
	if (tallies->nr_batched == TALLY_BATCH_SIZE)
		tallies__flush(tallies);
}

static ALWAYS_INLINE void tallies__prefetch_stack(const struct tallies *tallies, uint32_t hash)
{
	hash_index__prefetch(&tallies->by_stack.sums, hash);
}

/*
 * Adds up to TALLY_BATCH_SIZE samples. Each has the hash of its callers, which has been prefetched,
 * and their id in @stacks as `key.callers`.
 */
void tallies__add_with_callers(struct tallies *tallies, const struct batched_sample *samples,
			       size_t count, const struct stack_table *stacks);

/* Gives the empty @profile a copy of the flushed sums as its samples, and adds their frames. */
void tallies__copy_to(const struct tallies *tallies, struct profile *profile);
/* Makes them the samples of @profile, and adds their frames. Only tallies__exit() may follow. */
void tallies__hand_over(struct tallies *tallies, struct profile *profile, unsigned int nr_threads);
void tallies__exit(struct tallies *tallies);
