// SPDX-License-Identifier: GPL-2.0
#include "formats/perf-script/missing-dsos.h"

enum { MIN_WARNED_PERCENT = 1 };

/* Code that is known to be of one function: from its start to an address in a frame. */
struct extent {
	uint64_t start, end;
};

struct extents {
	struct extent *items;
	size_t len, capacity;
};

/* A function without a dso, and the best that has been found for it. */
struct orphan {
	uint32_t key; /* Its name. */
	uint32_t dso;
	uint64_t distance;
};

struct dso_search {
	struct text_frames *frames;
	struct extents *by_dso; /* Sorted. */
	HASHMAP(struct orphan) orphans;
};

static int extent__cmp(const void *left, const void *right, void *unused)
{
	const struct extent *a = left, *b = right;

	return compare(a->start, b->start) ?: compare(a->end, b->end);
}

/* How far @line is from the nearest known code. Where it would overlap some, it cannot be. */
static uint64_t extents__distance(const struct extents *extents, const struct frame_line *line)
{
	size_t below = vector__count_up_to(extents, start, line->address);
	uint64_t distance = UINT64_MAX;

	if (below) {
		const struct extent *extent = &extents->items[below - 1];

		if (extent->start == line->start)
			return 0;
		if (extent->end >= line->start)
			return UINT64_MAX;
		distance = line->start - extent->end;
	}
	if (below < extents->len)
		distance = min(distance, extents->items[below].start - line->address);
	return distance;
}

static struct orphan *dso_search__orphan(struct dso_search *search, uint32_t frame)
{
	const struct frame_line *line = text_frames__holder(search->frames, frame);

	return line->names_dso ? NULL : hashmap__find(&search->orphans, &line->name);
}

/* A function is likely to be in a dso that has other frames in its stack. */
static void dso_search__try_stack(struct dso_search *search, const struct profile_sample *sample)
{
	enum { MAX_CANDIDATES = 16 };
	struct stack callers =
		profile__stack(search->frames->builder->profile, sample->key.callers);
	uint32_t dsos[MAX_CANDIDATES];
	size_t count = 0;

	for (size_t i = 0; i < callers.len + 1 && count < MAX_CANDIDATES; i++) {
		uint32_t frame = i ? stack__at(callers, i - 1) : sample->key.frame;
		size_t known = 0;

		dsos[count] = text_frames__holder(search->frames, frame)->dso;
		while (dsos[known] != dsos[count])
			known++;
		count += known == count;
	}
	for (size_t i = 0; i < callers.len + 1; i++) {
		uint32_t frame = i ? stack__at(callers, i - 1) : sample->key.frame;
		struct orphan *orphan = dso_search__orphan(search, frame);

		for (size_t j = 0; orphan && orphan->distance && j < count; j++) {
			uint64_t distance =
				extents__distance(&search->by_dso[dsos[j]],
						  text_frames__holder(search->frames, frame));

			if (distance < orphan->distance)
				*orphan = (struct orphan){ orphan->key, dsos[j], distance };
		}
	}
}

/* Notes the frame's extent. A copy of an orphan that is inlined here gives its dso away. */
static void dso_search__learn(struct dso_search *search, uint32_t frame)
{
	const struct text_frames *frames = search->frames;
	const struct frame_line *holder = text_frames__holder(frames, frame);
	const struct stack_item *items = pool__data(&frames->sites, frame + 1);
	size_t count = pool__size(&frames->sites, frame + 1) / sizeof(*items);

	if (!holder->dso)
		return;
	vector__push(&search->by_dso[holder->dso], { holder->start, holder->address });
	for (size_t i = 0; i < count; i++) {
		struct orphan *orphan = hashmap__find(
			&search->orphans, &text_frames__line(frames, items[i].line)->name);

		if (orphan)
			*orphan = (struct orphan){ orphan->key, holder->dso, 0 };
	}
}

static void dso_search__warn(struct dso_search *search)
{
	struct profile *profile = search->frames->builder->profile;
	uint64_t total = 0, guessed = 0;

	vector__for_each(&profile->samples, sample) {
		const struct orphan *orphan = dso_search__orphan(search, sample->key.frame);

		total += sample->cost.samples;
		guessed += orphan && orphan->distance ? sample->cost.samples : 0;
	}
	if (guessed && guessed * 100 >= total * MIN_WARNED_PERCENT)
		strlist__printf(
			&profile->warnings,
			"%s: for %.2f%% of the samples it does not name the shared object, "
			"which is inferred from the address; print it with 'perf script --no-inline' to have the names",
			profile->path, 100.0 * (double)guessed / (double)total);
}

void text_frames__infer_dsos(struct text_frames *frames)
{
	const struct profile *profile = frames->builder->profile;
	uint32_t nr_frames = pool__count(&frames->sites) - 1;
	AUTO_FREE struct extents *by_dso = xcalloc(profile->dsos.len, sizeof(*by_dso));
	struct dso_search search = { frames, .by_dso = by_dso };

	for (uint32_t i = 0; profile->dsos.len > 1 && i < nr_frames; i++) {
		const struct frame_line *holder = text_frames__holder(frames, i);

		if (!holder->names_dso && holder->name)
			hashmap__findnew(&search.orphans, &holder->name)->distance = UINT64_MAX;
	}
	if (!search.orphans.len)
		return;
	for (uint32_t i = 0; i < nr_frames; i++)
		dso_search__learn(&search, i);
	for (size_t i = 0; i < profile->dsos.len; i++)
		vector__sort(&by_dso[i], extent__cmp, NULL);
	vector__for_each(&profile->samples, sample)
		dso_search__try_stack(&search, sample);
	for (uint32_t i = 0; i < nr_frames; i++) {
		const struct orphan *orphan = dso_search__orphan(&search, i);

		if (orphan)
			text_frames__holder(frames, i)->dso = orphan->dso;
	}
	dso_search__warn(&search);
	for (size_t i = 0; i < profile->dsos.len; i++)
		vector__exit(&by_dso[i]);
	hashmap__exit(&search.orphans);
}
