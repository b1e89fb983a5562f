// SPDX-License-Identifier: GPL-2.0
#include "samples/stopwatch.h"

static int range__cmp(const void *left, const void *right, void *unused)
{
	const struct range *a = left, *b = right;

	return compare(a->first, b->first);
}

static void stopwatch__pause_outside(struct stopwatch *watch, const struct ranges *times)
{
	struct ranges sorted = { 0 };
	uint64_t end = 0;

	vector__append(&sorted, times->items, times->len);
	vector__sort(&sorted, range__cmp, NULL);
	vector__for_each(&sorted, range) {
		if (end < range->first)
			vector__push(&watch->pauses, { end, range->first });
		end = max(end, range->last + (range->last < UINT64_MAX));
	}
	vector__push(&watch->pauses, { end, UINT64_MAX });
	vector__exit(&sorted);
}

struct stopwatch stopwatch__init(uint64_t start, const struct ranges *times,
				 const struct ranges *stops)
{
	struct stopwatch watch = { .time = start };

	if (times->len)
		stopwatch__pause_outside(&watch, times);
	vector__append(&watch.pauses, stops->items, stops->len);
	vector__sort(&watch.pauses, range__cmp, NULL);
	return watch;
}

void stopwatch__exit(struct stopwatch *watch)
{
	vector__exit(&watch->pauses);
}

uint64_t stopwatch__advance(struct stopwatch *watch, uint64_t time)
{
	uint64_t counted = 0;

	for (; watch->next < watch->pauses.len; watch->next++) {
		const struct range *pause = &watch->pauses.items[watch->next];

		if (time <= pause->first)
			break;
		if (watch->time < pause->first)
			counted += pause->first - watch->time;
		watch->time = max(max(watch->time, pause->first), min(pause->last, time));
		if (time < pause->last)
			break;
	}
	counted += time - watch->time;
	watch->time = time;
	watch->elapsed += counted;
	return counted;
}
