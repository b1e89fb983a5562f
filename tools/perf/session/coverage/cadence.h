/* SPDX-License-Identifier: GPL-2.0 */
/* How fast samples came, judged from neighbours in the file, which mostly share a buffer. */
#pragma once

#include "session/sample.h"

enum { NR_RECENT_SAMPLES = 64 };

struct event_intervals {
	uint32_t key; /* The event's index. */
	VECTOR(uint64_t) times; /* Between two successive samples of a thread. */
};

/* All zeros has seen no sample. */
struct cadence {
	struct sample recent[NR_RECENT_SAMPLES]; /* A ring. Their parts may be gone. */
	uint64_t nr_samples;
	/* Intervals are measured at ever fewer samples, so that they cost next to nothing. */
	uint64_t nr_measured, next_measured;
	HASHMAP(struct event_intervals) events;
};

void cadence__add(struct cadence *cadence, const struct sample *samples, size_t count);
/* The median time between an event's samples in one thread, in nanoseconds. -1 if unknown. */
double cadence__interval(const struct cadence *cadence, uint32_t evsel);
void cadence__exit(struct cadence *cadence);

/* The sample that came @age samples before the latest, or NULL if that is too long ago. */
static inline const struct sample *cadence__recent(const struct cadence *cadence, size_t age)
{
	if (age >= NR_RECENT_SAMPLES || age >= cadence->nr_samples)
		return NULL;
	return &cadence->recent[(cadence->nr_samples - 1 - age) % NR_RECENT_SAMPLES];
}

/* An --overwrite buffer comes newest first, so either time may be the later one. */
static inline uint64_t time_between(uint64_t a, uint64_t b)
{
	return a < b ? b - a : a - b;
}

/* Sorts @times, of which there must be at least one. */
uint64_t median_time(uint64_t *times, size_t count);
