/* SPDX-License-Identifier: GPL-2.0 */
/* The records that the kernel had to drop, as LOST and LOST_SAMPLES report them. */
#pragma once

#include "session/evlist.h"

struct loss {
	uint64_t count;
	uint64_t time; /* 0 in the totals that perf adds at the end. */
	int32_t cpu; /* -1 if it was not recorded. */
};

struct event_losses {
	uint32_t key; /* The event's index. */
	double lost; /* The records that are known to be its own. */
	uint64_t nr_side_band; /* Its records that arrived and are not samples. */
};

/* All zeros has lost nothing. */
struct losses {
	VECTOR(struct loss) all;
	HASHMAP(struct event_losses) events;
	uint64_t in_buffers; /* From LOST, which cannot tell the events of a buffer apart. */
	uint64_t of_events; /* From LOST_SAMPLES. */
	uint64_t nr_side_band; /* Of all events. */
};

/* Takes in any record of the kernel's that is not a sample. */
void losses__add(struct losses *losses, const struct evlist *evlist, const struct record *record);
/* Counts each record once, even if both kinds of report include it. */
uint64_t losses__total(const struct losses *losses, const struct evlist *evlist);
/* Estimates the samples that @evsel lost. @nr_own of its own arrived, and @nr_all of any event. */
double losses__of_event(const struct losses *losses, const struct evlist *evlist,
			const struct evsel *evsel, double nr_own, double nr_all);
void losses__exit(struct losses *losses);
