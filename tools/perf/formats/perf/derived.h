/* SPDX-License-Identifier: GPL-2.0 */
/* The events wall-clock and off-cpu, which are worked out from a recording's switch records. */
#pragma once

#include "formats/perf/collector.h"

enum { WALL_CLOCK, OFF_CPU, NR_DERIVED_EVENTS };

/* All zeros is that of a recording without switch records. */
struct derived_events {
	bool exist;
	HASHMAP(struct derived_sum) sums;
	double totals[NR_DERIVED_EVENTS];
};

/*
 * Call this before collector__finish() or collector__snapshot(), since it adds to the labels and
 * frames.
 */
void derived_events__init(struct derived_events *derived, struct collector *collector);
void derived_events__exit(struct derived_events *derived);
/* Adds the events after the recorded ones of @profile, with their samples. */
void profile__add_derived_events(struct profile *profile, const struct derived_events *derived);
