// SPDX-License-Identifier: GPL-2.0
#include "session/coverage/cadence.h"

/* After this many measurements, the step to the next one grows by a sample. */
enum { MEASUREMENTS_PER_STEP = 16 };

/* @sample follows the recent ones. */
static void cadence__measure(struct cadence *cadence, const struct sample *sample)
{
	const struct sample *before;
	uint32_t evsel = sample->evsel;

	for (size_t age = 0; sample->time && (before = cadence__recent(cadence, age)); age++) {
		if (before->evsel == evsel && before->tid == sample->tid) {
			struct event_intervals *event = hashmap__findnew(&cadence->events, &evsel);

			vector__push(&event->times, time_between(before->time, sample->time));
			return;
		}
	}
}

/* Copies only those that stay in the ring. */
static void cadence__remember(struct cadence *cadence, const struct sample *samples, size_t count)
{
	for (size_t i = count - min(count, (size_t)NR_RECENT_SAMPLES); i < count; i++)
		cadence->recent[(cadence->nr_samples + i) % NR_RECENT_SAMPLES] = samples[i];
	cadence->nr_samples += count;
}

void cadence__add(struct cadence *cadence, const struct sample *samples, size_t count)
{
	while (cadence->next_measured - cadence->nr_samples < count) {
		size_t skipped = cadence->next_measured - cadence->nr_samples;

		cadence__remember(cadence, samples, skipped);
		samples += skipped;
		count -= skipped;
		cadence__measure(cadence, samples);
		cadence->next_measured += 1 + cadence->nr_measured++ / MEASUREMENTS_PER_STEP;
	}
	cadence__remember(cadence, samples, count);
}

static int time__cmp(const void *left, const void *right)
{
	return compare(*(const uint64_t *)left, *(const uint64_t *)right);
}

uint64_t median_time(uint64_t *times, size_t count)
{
	qsort(times, count, sizeof(*times), time__cmp);
	return times[(count - 1) / 2];
}

double cadence__interval(const struct cadence *cadence, uint32_t evsel)
{
	const struct event_intervals *event = hashmap__find(&cadence->events, &evsel);

	return event ? (double)median_time(event->times.items, event->times.len) : -1;
}

void cadence__exit(struct cadence *cadence)
{
	vector__for_each(&cadence->events, event)
		vector__exit(&event->times);
	hashmap__exit(&cadence->events);
}
