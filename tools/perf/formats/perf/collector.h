/* SPDX-License-Identifier: GPL-2.0 */
/* Sums a session's samples into a profile, by place and not yet by name. */
#pragma once

#include "formats/perf/fields.h"
#include "formats/perf/late-chains.h"
#include "machine/machine.h"
#include "samples/sample-filter.h"
#include "session/evlist.h"
#include "session/tool.h"

struct label_entry {
	/* Indexes in the machine, plus one; 0 for what is not asked for. */
	struct label_key {
		uint32_t comm;
		uint32_t unnamed_thread; /* In the place of a comm that is still to be learnt. */
		uint32_t thread;
		int32_t cpu;
		uint32_t fields;
	} key;
	uint64_t first_seen;
};

/* The samples of one event that were not kept. */
struct dropped_cost {
	uint32_t key; /* The event's index. */
	struct cost all;
	struct cost in_stretch; /* Those that --time and --cpu alone would have kept. */
};

struct collector {
	struct perf_tool tool; /* Give this to the session. */
	struct machine machine;
	struct profile *profile; /* Its dsos will have the indexes of the machine's objects. */
	const struct evlist *evlist; /* Borrowed. */
	unsigned int needs;
	const struct sample_filter *filter;
	bool without_guests;
	struct ranges times; /* The filter's, with its slices worked out. */
	struct field_reader *fields; /* Borrowed. NULL if none are asked for. */
	HASHMAP(struct label_entry) labels;
	struct stack_builder *stacks; /* Borrowed. NULL without NEED_STACK. */
	struct late_chains late;
	struct tallies tallies;
	uint64_t nr_samples; /* Before any filter. */
	double total; /* Of the periods that were kept: roughly, but without wrapping round. */
	uint64_t first_time, last_time;
	HASHMAP(struct dropped_cost) dropped;
	uint64_t last_dropped_time;
};

/* Borrows @profile and @filter. The collector must not move afterwards. */
void collector__init(struct collector *collector, struct profile *profile, unsigned int needs,
		     const struct sample_filter *filter);
void collector__exit(struct collector *collector);
/* Writes the profile's samples, frames, labels and threads, and forgets the machine's threads. */
void collector__finish(struct collector *collector);
/* Writes the same, but for branches, to a new @snapshot, and can go on afterwards. */
void collector__snapshot(struct collector *collector, struct profile *snapshot);
