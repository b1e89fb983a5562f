/* SPDX-License-Identifier: GPL-2.0 */
/* What a run's branch records come to: the paths that it took, and the cycles that they cost. */
#pragma once

#include "lib/pool.h"

enum { NR_SPARKS = 8 };

struct timing {
	uint64_t count, cycles; /* How often a path was taken, and the cycles of all those times. */
	uint16_t first[NR_SPARKS]; /* A block's cycles the first few times. */
};

void timing__add(struct timing *sum, const struct timing *timing);
/* NAN if it was never taken, or the processor counts no cycles. */
double timing__average(const struct timing *timing);

/* Straight code, from the target of one branch to the next branch. */
struct profile_block {
	struct profile_block_key {
		uint32_t event, labels;
		uint32_t start, end; /* Frames. */
	} key;
	struct timing timing;
};

/* The branches that led up to a sample. */
struct profile_stream {
	struct profile_stream_key {
		uint32_t event, labels;
		uint32_t frame; /* The sample's. */
		uint32_t path; /* An id in `paths`. */
	} key;
	struct timing timing;
};

struct branches {
	HASHMAP(struct profile_block) blocks; /* With NEED_BLOCKS. */
	HASHMAP(struct profile_stream) streams; /* With NEED_STREAMS. */
	struct pool paths; /* Arrays of frames: target and source of each branch, latest first. */
	bool consecutive; /* Some sample had branches of every kind, so none is missing. */
};

void branches__delete(struct branches *branches); /* Accepts NULL. */
