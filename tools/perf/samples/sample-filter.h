/* SPDX-License-Identifier: GPL-2.0 */
/* --time, --cpu, --pid and --tid: samples that fail these are dropped as they are read. */
#pragma once

#include "lib/error.h"
#include "lib/vector.h"

/* Both ends belong to it. */
struct range {
	uint64_t first, last;
};

/* An empty list lets everything pass. */
struct ranges {
	struct range *items;
	size_t len, capacity;
};

struct time_slice {
	double from, to; /* Fractions of the time from the first sample to the last. */
};

/* Slices that meet share no sample. */
struct range time_slice__range(const struct time_slice *slice, uint64_t first, uint64_t last);

/* All zeros lets everything pass. */
struct sample_filter {
	struct ranges times, cpus, pids, tids;
	VECTOR(struct time_slice) slices;
};

/* Adds a list such as 0,2,8-11 to @ranges. @option is for the message. */
int ranges__parse(struct ranges *ranges, const char *option, const char *text, struct error *err);

static inline bool ranges__admit(const struct ranges *ranges, uint64_t value)
{
	vector__for_each(ranges, range)
		if (range->first <= value && value <= range->last)
			return true;
	return !ranges->len;
}

/*
 * Takes from --time's argument the part for one of @nr_inputs inputs. Percent slices (10%/2,
 * 0%-10%,30%-40%) hold for each. Absolute ranges (START,STOP in seconds, either may be left out,
 * several apart by spaces) are given per input, apart by colons.
 */
int sample_filter__parse_time(struct sample_filter *filter, const char *text, size_t input,
			      size_t nr_inputs, struct error *err);
/* Whether that argument has percent slices. */
bool time_is_in_percent(const char *text);
void sample_filter__exit(struct sample_filter *filter);
