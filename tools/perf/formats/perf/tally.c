// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/tally.h"

#include "lib/parallel.h"

static ALWAYS_INLINE void tally__add(struct tally *tally, uint64_t period)
{
	cost__add(&tally->cost, &(struct cost){ 1, period, (double)period * (double)period });
}

static struct tally *tallies__push(struct tallies *tallies, struct tally_index *index,
				   uint32_t hash, struct tally_key key)
{
	struct tally *tally = vector__push(&tallies->sums, { .key = key });

	hash_index__insert(&index->sums, (struct hash_slot){ hash, tallies->sums.len },
			   index->count++);
	return tally;
}

/* The sum that @hash most likely stands for, or NULL. */
static ALWAYS_INLINE const struct tally *
tallies__guess(const struct tallies *tallies, const struct tally_index *index, uint32_t hash)
{
	hash_index__for_each_match(&index->sums, hash, slot)
		return &tallies->sums.items[slot->number - 1];
	return NULL;
}

static ALWAYS_INLINE void tally__prefetch(const struct tally *tally)
{
	if (!tally)
		return;
	__builtin_prefetch(&tally->key);
	__builtin_prefetch(&tally->cost.squares);
}

void tallies__flush(struct tallies *tallies)
{
	const struct batched_sample *end = tallies->batch + tallies->nr_batched;

	for (const struct batched_sample *sample = tallies->batch; sample < end; sample++)
		tally__prefetch(tallies__guess(tallies, &tallies->by_key, sample->hash));
	for (const struct batched_sample *sample = tallies->batch; sample < end; sample++) {
		struct tally *tally =
			hash_index__find(&tallies->by_key.sums, sample->hash, tallies->sums.items,
					 sizeof(*tally), &sample->key, sizeof(sample->key));

		if (unlikely(!tally))
			tally = tallies__push(tallies, &tallies->by_key, sample->hash, sample->key);
		tally__add(tally, sample->period);
	}
	tallies->nr_batched = 0;
}

static struct tally *tallies__first_of_stack(struct tallies *tallies,
					     const struct batched_sample *sample,
					     struct stack callers)
{
	struct tally_key key = sample->key;

	hash_index__for_each_match(&tallies->by_stack.sums, sample->hash, slot) {
		struct tally *tally = &tallies->sums.items[slot->number - 1];

		if (stack__equals(callers, stack_table__get(tallies->stacks, tally->key.callers)))
			return tally;
	}
	key.callers = stack_table__add_packed(tallies->stacks, callers);
	return tallies__push(tallies, &tallies->by_stack, sample->hash, key);
}

void tallies__add_with_callers(struct tallies *tallies, const struct batched_sample *samples,
			       size_t count, const struct stack_table *stacks)
{
	const struct batched_sample *end = samples + count, *sample;
	const struct tally *guesses[TALLY_BATCH_SIZE];
	size_t nr_guesses = 0;

	for (sample = samples; sample < end; sample++) {
		guesses[nr_guesses] = tallies__guess(tallies, &tallies->by_stack, sample->hash);
		tally__prefetch(guesses[nr_guesses]);
		nr_guesses += guesses[nr_guesses] != NULL;
	}
	for (size_t i = 0; i < nr_guesses; i++)
		stack_table__prefetch(tallies->stacks, guesses[i]->key.callers);
	for (sample = samples; sample < end; sample++) {
		struct tally *first = tallies__first_of_stack(
			tallies, sample, stack_table__get(stacks, sample->key.callers));
		struct tally_key key = { sample->key.offset, sample->key.group,
					 first->key.callers };

		if (key.offset == first->key.offset && key.group == first->key.group)
			tally__add(first, sample->period);
		else
			tallies__add(tallies, key, sample->period);
	}
}

static struct profile_sample tallies__sample(const struct tallies *tallies,
					     const struct tally *tally, struct frames *frames)
{
	const struct tally_group_key *group = &tallies->groups.items[tally->key.group].key;
	struct frame_key frame = { tally->key.offset, group->dso, group->level };
	uint32_t id = hashmap__id(frames, &frame);

	return (struct profile_sample){ { group->event, group->labels, id, tally->key.callers },
					tally->cost };
}

void tallies__copy_to(const struct tallies *tallies, struct profile *profile)
{
	vector__for_each(&tallies->sums, tally)
		vector__push(&profile->samples, tallies__sample(tallies, tally, &profile->frames));
}

/* There may be millions, so each is turned into a sample where it lies. */
_Static_assert(sizeof(struct tally) == sizeof(struct profile_sample), "one replaces the other");

struct handover {
	struct tallies *tallies;
	struct profile *profile;
	size_t nr_parts;
	struct turns turns;
};

/*
 * The first part of the sums adds its frames to the profile at once. Each other part numbers its
 * own, and adds them in its turn, so the frames get the same ids however many parts there are.
 */
static void handover__convert_part(size_t part, void *self)
{
	struct handover *handover = self;
	const struct tallies *tallies = handover->tallies;
	size_t first = tallies->sums.len * part / handover->nr_parts;
	size_t end = tallies->sums.len * (part + 1) / handover->nr_parts;
	struct frames own = { 0 }, *all = &handover->profile->frames;
	struct profile_sample *samples = (void *)tallies->sums.items;

	for (size_t i = first; i < end; i++) {
		struct profile_sample sample =
			tallies__sample(tallies, &tallies->sums.items[i], part ? &own : all);

		memcpy(&samples[i], &sample, sizeof(sample));
	}

	AUTO_FREE uint32_t *ids = xcalloc(own.len, sizeof(*ids));

	turns__wait(&handover->turns, part);
	for (size_t i = 0; i < own.len; i++)
		ids[i] = hashmap__id(all, &own.items[i].key);
	turns__pass(&handover->turns);
	for (size_t i = first; part && i < end; i++)
		samples[i].key.frame = ids[samples[i].key.frame];
	hashmap__exit(&own);
}

void tallies__hand_over(struct tallies *tallies, struct profile *profile, unsigned int nr_threads)
{
	enum { MIN_PART = 1 << 16 };

	tallies__flush(tallies);
	free(steal(tallies->by_stack.sums.slots));
	free(steal(tallies->by_key.sums.slots));

	size_t nr_parts = min(tallies->sums.len / MIN_PART + 1, (size_t)nr_threads);
	struct handover handover = { tallies, profile, nr_parts, TURNS_INIT };

	parallel_for(nr_parts, nr_threads, handover__convert_part, &handover);
	profile->samples.items = (void *)steal(tallies->sums.items);
	profile->samples.len = profile->samples.capacity = tallies->sums.len;
}

void tallies__exit(struct tallies *tallies)
{
	hashmap__exit(&tallies->groups);
	vector__exit(&tallies->sums);
	free(tallies->by_stack.sums.slots);
	free(tallies->by_key.sums.slots);
}
