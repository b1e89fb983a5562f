// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/tally.h"

void tallies__flush(struct tallies *tallies)
{
	const struct batched_sample *end = tallies->batch + tallies->nr_batched;

	for (const struct batched_sample *sample = tallies->batch; sample < end; sample++)
		hashmap__prefetch_item(&tallies->sums, sample->hash);
	for (const struct batched_sample *sample = tallies->batch; sample < end; sample++) {
		struct tally *tally =
			hashmap__findnew_hashed(&tallies->sums, &sample->key, sample->hash);
		double period = (double)sample->period;

		cost__add(&tally->cost, &(struct cost){ 1, sample->period, period * period });
	}
	tallies->nr_batched = 0;
}

static void tallies__flush_stacks(struct tallies *tallies)
{
	const struct batched_sample *end = tallies->stack_batch + tallies->nr_stacks_batched;
	const uint32_t *frames = tallies->frames.items;

	for (const struct batched_sample *sample = tallies->stack_batch; sample < end; sample++)
		pool__prefetch_item(tallies->stacks, sample->hash);
	for (const struct batched_sample *sample = tallies->stack_batch; sample < end; sample++) {
		struct tally_key key = sample->key;

		key.callers = pool__add_hashed(tallies->stacks, frames,
					       sample->key.callers * sizeof(*frames), sample->hash);
		frames += sample->key.callers;
		tallies__add(tallies, key, sample->period);
	}
	tallies->nr_stacks_batched = tallies->frames.len = 0;
}

void tallies__add_with_callers(struct tallies *tallies, struct tally_key key, uint64_t period,
			       struct stack callers)
{
	struct batched_sample *sample = &tallies->stack_batch[tallies->nr_stacks_batched++];

	sample->key = key;
	sample->key.callers = callers.len;
	sample->period = period;
	sample->hash = hash_bytes(callers.frames, callers.len * sizeof(*callers.frames));
	hash_index__prefetch(&tallies->stacks->index, sample->hash);
	vector__append(&tallies->frames, callers.frames, callers.len);
	if (tallies->nr_stacks_batched == TALLY_BATCH_SIZE)
		tallies__flush_stacks(tallies);
}

void tallies__settle(struct tallies *tallies)
{
	tallies__flush_stacks(tallies);
	tallies__flush(tallies);
}

static struct profile_sample tallies__sample(const struct tallies *tallies,
					     const struct tally *tally, struct profile *profile)
{
	const struct tally_group_key *group = &tallies->groups.items[tally->key.group].key;
	struct frame_key frame = { tally->key.offset, group->dso, group->level };
	uint32_t id = hashmap__id(&profile->frames, &frame);

	return (struct profile_sample){ { group->event, group->labels, id, tally->key.callers },
					tally->cost };
}

void tallies__copy_to(const struct tallies *tallies, struct profile *profile)
{
	vector__for_each(&tallies->sums, tally)
		vector__push(&profile->samples, tallies__sample(tallies, tally, profile));
}

/* There may be millions, so each is turned into a sample where it lies. */
_Static_assert(sizeof(struct tally) == sizeof(struct profile_sample), "one replaces the other");

void tallies__hand_over(struct tallies *tallies, struct profile *profile)
{
	tallies__settle(tallies);
	free(steal(tallies->sums.index.slots));
	vector__for_each(&tallies->sums, tally) {
		struct profile_sample sample = tallies__sample(tallies, tally, profile);

		memcpy(tally, &sample, sizeof(sample));
	}
	profile->samples.items = (void *)steal(tallies->sums.items);
	profile->samples.len = profile->samples.capacity = tallies->sums.len;
}

void tallies__exit(struct tallies *tallies)
{
	hashmap__exit(&tallies->groups);
	hashmap__exit(&tallies->sums);
	vector__exit(&tallies->frames);
}
