/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Takes resolved samples to their consumer, in pieces. Several threads find the callers of a piece
 * each, and then the consumer gets the pieces one at a time, in order. Meanwhile the caller reads
 * on, but it must not change the machine or the header until it has called delivery__drain().
 */
#pragma once

#include <stdatomic.h>

#include "lib/pipeline.h"
#include "samples/deferred-chains.h"
#include "samples/stacks.h"

/*
 * What a callback is given lasts until it returns. A negative result ends the stream. Each thread
 * has its own @lane, and a sample is reduced and consumed in the same one.
 */
struct sample_consumer {
	int (*samples)(void *context, unsigned int lane, const struct resolved_sample *batch,
		       size_t count, struct error *err);
	/*
	 * Optional, and only with one lane. Returns 1 to keep a sample and 0 to skip it, before its
	 * callers are sought.
	 */
	int (*select)(void *context, const struct resolved_sample *resolved, struct error *err);
	/*
	 * Optional, and called in many lanes at once. If it can sum up a sample's callers in
	 * `digest`, it returns true, and samples() gets that sample without them.
	 */
	bool (*reduce)(void *context, unsigned int lane, struct resolved_sample *resolved);
	/* Optional. All that was reduced in @lane has been consumed. */
	void (*end_piece)(void *context, unsigned int lane);
	/* Optional. Gets the samples that the filter or without_guests drops. */
	void (*dropped)(void *context, const struct sample *sample);
	void *context;
};

/* Neighbouring samples, which point into the session's buffer. */
struct sample_piece {
	VECTOR(struct resolved_sample) resolved;
	VECTOR(const struct sample *) dropped;
	bool wants_callers;
};

/* Set the first group of members, zero the rest, and call delivery__init(). It must not move. */
struct delivery {
	struct sample_consumer consumer;
	unsigned int nr_lanes;

	struct stack_builder *builders; /* By lane. */
	struct deferred_chains deferred;
	struct pipeline *pipeline;
	VECTOR(struct sample_piece *) pieces;
	size_t nr_sent; /* Of those. The others are free. */
	atomic_int failure; /* The first. Nothing is delivered after it. */
	struct error err;
};

/* Borrows all. */
void delivery__init(struct delivery *delivery, const struct machine *machine,
		    const struct perf_header *header, const struct binary_finder *finder);
void delivery__exit(struct delivery *delivery);

/* An empty piece, for the caller to fill and then to send. */
struct sample_piece *delivery__next_piece(struct delivery *delivery);
void delivery__send(struct delivery *delivery);
/* Returns when the consumer has had every piece. Do not call it while a piece is being filled. */
void delivery__drain(struct delivery *delivery);
/* The same, and also passes on the samples that still wait for a deferred chain. */
void delivery__flush(struct delivery *delivery);

/* Warns of the stacks that were cut. Call it once, at the end. */
void delivery__warn(struct delivery *delivery, const char *path, struct strlist *warnings);
