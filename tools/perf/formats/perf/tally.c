// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/tally.h"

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

static ALWAYS_INLINE struct frame_key tallies__frame(const struct tallies *tallies,
						     const struct tally *tally)
{
	const struct tally_group_key *group = &tallies->groups.items[tally->key.group].key;

	return (struct frame_key){ tally->key.offset, group->dso, group->level };
}

/* Asks for the slot of one later sum's frame, and for the frame itself of a nearer one. */
static ALWAYS_INLINE void tallies__prefetch_frames(const struct tallies *tallies,
						   const struct tally *tally,
						   const struct profile *profile)
{
	enum { LOOKAHEAD = 16 };

	if (vector__last(&tallies->sums) - tally < LOOKAHEAD)
		return;

	struct frame_key far = tallies__frame(tallies, tally + LOOKAHEAD);
	struct frame_key near = tallies__frame(tallies, tally + LOOKAHEAD / 2);
	uint32_t hash = hash_bytes(&near, sizeof(near));

	hash_index__prefetch(&profile->frames.index, hash_bytes(&far, sizeof(far)));
	hash_index__for_each_match(&profile->frames.index, hash, slot) {
		__builtin_prefetch(&profile->frames.items[slot->number - 1]);
		break;
	}
}

static struct profile_sample tallies__sample(const struct tallies *tallies,
					     const struct tally *tally, struct profile *profile)
{
	const struct tally_group_key *group = &tallies->groups.items[tally->key.group].key;
	struct frame_key frame = tallies__frame(tallies, tally);
	uint32_t id = hashmap__id(&profile->frames, &frame);

	tallies__prefetch_frames(tallies, tally, profile);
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
	tallies__flush(tallies);
	free(steal(tallies->by_stack.sums.slots));
	free(steal(tallies->by_key.sums.slots));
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
	vector__exit(&tallies->sums);
	free(tallies->by_stack.sums.slots);
	free(tallies->by_key.sums.slots);
}
