// SPDX-License-Identifier: GPL-2.0
#include "hist/chunk-sums.h"

/* A cost for each entry. They lie apart from the entries, so that more of them stay in the cache.
 */
struct entry_sums {
	struct entry_sum {
		struct cost cost;
		const struct profile_sample *last; /* So that recursion counts once. */
	} * items;
	size_t len, capacity;
	VECTOR(uint32_t) used; /* The entries that the chunk has, in the order of their arrival. */
};

/* What a chunk adds to one hists. */
struct hists_part {
	struct hists *key;
	struct hists own; /* It only numbers the keys, for all the chunks of this thread. */
	VECTOR(uint32_t) positions; /* By own entry: its position in the hists, or NO_ENTRY. */
	struct entry_sums self, inclusive;
};

struct summed_range {
	struct sample_range samples;
	struct hist_total total;
};

struct chunk_sums chunk_sums__init(const struct run_summing *run)
{
	size_t nr_events = run->names->profile->events.len;
	struct chunk_sums sums = { run, locator__init(run->names, run->order, run->filter),
				   .part_of_event = xcalloc(nr_events, sizeof(uint32_t)) };

	for (size_t i = 0; i < nr_events; i++)
		sums.part_of_event[i] = hashmap__id(&sums.parts, &run->by_event[i]);
	return sums;
}

static void entry_sums__exit(struct entry_sums *sums)
{
	vector__exit(&sums->used);
	vector__exit(sums);
}

void chunk_sums__exit(struct chunk_sums *sums)
{
	vector__for_each(&sums->parts, part) {
		hists__exit(&part->own);
		vector__exit(&part->positions);
		entry_sums__exit(&part->self);
		entry_sums__exit(&part->inclusive);
	}
	hashmap__exit(&sums->parts);
	free(sums->part_of_event);
	vector__exit(&sums->ranges);
	locator__exit(&sums->locator);
}

/* Returns whether @frame, which belongs to the locator's @sample, has an entry. */
static bool entry_sums__add(struct entry_sums *sums, struct locator *locator,
			    const struct profile_sample *sample, uint32_t frame)
{
	uint32_t position = locator__entry(locator, frame);

	if (position == NO_ENTRY)
		return false;
	while (unlikely(sums->len <= position))
		vector__push(sums, { 0 });

	struct entry_sum *sum = &sums->items[position];

	if (unlikely(!sum->last))
		vector__push(&sums->used, position);
	if (likely(sum->last != sample))
		cost__add(&sum->cost, &sample->cost);
	sum->last = sample;
	return true;
}

/*
 * The same for the @frames from @i on, as long as their entries are known and in the chunk already,
 * which nearly all are. Returns where it stopped. Since it makes no call, it keeps all in
 * registers.
 */
static ALWAYS_INLINE size_t entry_sums__add_known(struct entry_sums *sums,
						  const struct locator *locator,
						  const struct profile_sample *sample,
						  struct stack frames, size_t i)
{
	const struct cost cost = sample->cost;
	const struct entry_sums all = *sums;
	const struct located *located = locator->frames;
	const uint32_t context = locator->context;

	for (; i < frames.len; i++) {
		struct located known = located[stack__at(frames, i)];

		if (unlikely(known.context != context || known.entry >= all.len))
			break;

		struct entry_sum *sum = &all.items[known.entry];

		if (unlikely(!sum->last))
			break;
		if (likely(sum->last != sample))
			cost__add(&sum->cost, &cost);
		sum->last = sample;
	}
	return i;
}

/* Returns whether any of @frames has an entry. */
static ALWAYS_INLINE bool entry_sums__add_all(struct entry_sums *sums, struct locator *locator,
					      const struct profile_sample *sample,
					      struct stack frames)
{
	size_t nr_filtered = 0;

	for (size_t i = 0; i < frames.len; i++) {
		i = entry_sums__add_known(sums, locator, sample, frames, i);
		if (i < frames.len)
			nr_filtered +=
				!entry_sums__add(sums, locator, sample, stack__at(frames, i));
	}
	return nr_filtered < frames.len;
}

/* Each width of frames gets a loop of its own, in which stack__at() has no branch. */
static bool entry_sums__add_callers(struct entry_sums *sums, struct locator *locator,
				    const struct profile_sample *sample)
{
	struct stack callers = stack_reader__callers(&locator->stacks, &sample->key);

	if (callers.is_narrow)
		return entry_sums__add_all(sums, locator, sample,
					   (struct stack){ callers.frames, callers.len, true });
	return entry_sums__add_all(sums, locator, sample,
				   (struct stack){ callers.frames, callers.len, false });
}

/* Returns whether @sample counts in any entry. */
static bool hists_part__add(struct hists_part *part, struct locator *locator,
			    const struct profile_sample *sample, bool children)
{
	struct stack own = { &sample->key.frame, .len = 1 };

	if (!locator__enter(locator, &part->own, &sample->key))
		return false;

	bool has_entry = entry_sums__add_all(&part->self, locator, sample, own);

	if (!children)
		return has_entry;
	locator__prefetch(locator, sample);
	entry_sums__add_all(&part->inclusive, locator, sample, own);
	return entry_sums__add_callers(&part->inclusive, locator, sample) || has_entry;
}

static bool hists__counts(const struct hists *hists, const struct profile *profile,
			  const struct profile_sample *sample)
{
	if (!hists || !hists->ignored_levels)
		return hists;
	return !(hists->ignored_levels &
		 level__exclusion(profile->frames.items[sample->key.frame].key.level));
}

/* Sums from the start of @rest for as long as the samples count and are of one event. */
static struct summed_range chunk_sums__add_range(struct chunk_sums *sums, struct sample_range rest)
{
	const struct profile *profile = sums->run->names->profile;
	const struct profile_sample *samples = profile->samples.items;
	uint32_t event = samples[rest.start].key.event, at = rest.start;
	struct hists_part *part = &sums->parts.items[sums->part_of_event[event]];
	struct hist_total total = { 0 };

	for (; at < rest.end && samples[at].key.event == event &&
	       hists__counts(part->key, profile, &samples[at]);
	     at++) {
		cost__add(&total.all, &samples[at].cost);
		if (hists_part__add(part, &sums->locator, &samples[at], sums->run->children))
			cost__add(&total.admitted, &samples[at].cost);
	}
	return (struct summed_range){ { rest.start, at }, total };
}

void chunk_sums__add(struct chunk_sums *sums, struct sample_range chunk)
{
	while (chunk.start < chunk.end) {
		struct summed_range range = chunk_sums__add_range(sums, chunk);

		if (range.samples.end > chunk.start)
			vector__push(&sums->ranges, range);
		chunk.start = max(range.samples.end, chunk.start + 1);
	}
}

static void hists_part__commit(struct hists_part *part, bool inclusive)
{
	struct entry_sums *sums = inclusive ? &part->inclusive : &part->self;

	while (part->positions.len < part->own.entries.len)
		vector__push(&part->positions, NO_ENTRY);
	vector__for_each(&sums->used, own) {
		uint32_t *position = &part->positions.items[*own];

		if (*position == NO_ENTRY)
			*position = hashmap__id(&part->key->entries,
						&part->own.entries.items[*own].key);
		hists__add(part->key, *position, inclusive, &sums->items[*own].cost);
		sums->items[*own] = (struct entry_sum){ 0 };
	}
	sums->used.len = 0;
}

static void hist_total__add(struct hist_total *sum, const struct hist_total *total)
{
	cost__add(&sum->all, &total->all);
	cost__add(&sum->admitted, &total->admitted);
}

void chunk_sums__commit(struct chunk_sums *sums, uint64_t *periods)
{
	const struct profile_sample *samples = sums->run->names->profile->samples.items;

	vector__for_each(&sums->parts, part) {
		hists_part__commit(part, true);
		hists_part__commit(part, false);
	}
	vector__for_each(&sums->ranges, range) {
		uint32_t event = samples[range->samples.start].key.event;
		struct hists *hists = sums->run->by_event[event];
		struct hist_run *run = vector__last(&hists->runs);

		vector__push(&run->ranges, range->samples);
		hist_total__add(&run->total, &range->total);
		hist_total__add(&hists->total, &range->total);
		periods[event] += range->total.all.period;
	}
	sums->ranges.len = 0;
}
