/* SPDX-License-Identifier: GPL-2.0 */
/* Sums a stream's samples into a profile, by frames that have no names yet. */
#pragma once

#include "formats/perf/caller-table.h"
#include "formats/perf/fields.h"
#include "formats/perf/tally.h"
#include "samples/stream.h"

struct label_entry {
	/* Indexes in the machine, plus one; 0 for what is not asked for. */
	struct label_key {
		uint32_t comm;
		uint32_t unnamed_thread; /* Set instead of comm if the thread has no name yet. */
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
	struct cost covered; /* Those that --time and --cpu alone would have kept. */
};

/* All that a sample is summed by, but for its event. */
struct stack_key {
	uint32_t labels, frame, callers;
};

enum { NR_RECENT_GROUPS = 16 };

struct collector {
	struct sample_stream stream;
	struct profile *profile; /* Its dsos will have the indexes of the machine's objects. */
	unsigned int needs;
	struct field_reader *fields; /* NULL if none are asked for. */
	struct caller_table *callers; /* By lane. NULL without NEED_STACK. */
	CACHE_PADDING; /* All lanes read what is above, and one at a time writes the rest. */
	HASHMAP(struct label_entry) labels;
	struct recent_group {
		struct tally_group_key key;
		uint32_t id;
	} recent_groups[NR_RECENT_GROUPS]; /* By object. They spare most samples a hash lookup. */
	struct tallies tallies;
	struct stack_index marked_callers;
	HASHMAP(struct marked_stack { struct stack_key key; })
	marked_stacks; /* The `stack` of a mark in the timeline is an index here, plus one. */
	double total; /* Of the periods that were kept: roughly, but without wrapping round. */
	uint64_t first_time, last_time;
	HASHMAP(struct dropped_cost) dropped;
	uint64_t last_dropped_time;
};

/*
 * Opens a stream on the window of @job, whose samples go into @profile. @collector starts as all
 * zeros and must not move afterwards. Call collector__exit() even after a failure.
 */
int collector__open(struct collector *collector, struct profile *profile, struct load_job *job,
		    struct error *err);
void collector__exit(struct collector *collector);
/* The labels of the thread of @mark at its time. */
uint32_t collector__labels_at(struct collector *collector, const struct mark *mark);
/* Writes the profile's samples, frames, labels and threads, and forgets the machine's threads. */
void collector__finish(struct collector *collector);
/* Writes the same, but for branches, to a new @snapshot, and can go on afterwards. */
void collector__snapshot(struct collector *collector, struct profile *snapshot);
