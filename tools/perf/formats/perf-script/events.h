/* SPDX-License-Identifier: GPL-2.0 */
/* The events of a text, which are known by their names and by what --header says of them. */
#pragma once

#include "formats/perf-script/head.h"
#include "profile/profile.h"

struct text_event {
	uint32_t key; /* Its name. */
	uint64_t period; /* For samples that have none, where the header tells it; else 0. */
	bool is_tracepoint;
	bool has_samples;
	uint64_t period_sum; /* Of the samples that were kept. */
};

struct text_events {
	struct profile *profile;
	HASHMAP(struct text_event) list; /* In step with the profile's events. */
};

/* Takes what it can use from a line that starts with #. */
void text_events__read_header(struct text_events *events, const char *line);
/* The index of the event that @head is a sample of, which is added if it is new. */
uint32_t text_events__find(struct text_events *events, const struct sample_head *head);
/* The period of that sample, in the event's unit and decimals. */
long double text_events__period(struct text_events *events, uint32_t index,
				const struct sample_head *head);
/*
 * Drops the events without samples, such as one that an old perf fell back from, and gives the
 * others their coverage. @lost_ratio is the number of lost samples for each that was recorded.
 */
void text_events__finish(struct text_events *events, double lost_ratio);
