/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A recording as a stream of resolved samples. It filters them, looks up their threads and
 * mappings, and has them delivered to a consumer with their callers.
 */
#pragma once

#include "samples/delivery.h"
#include "samples/sample-filter.h"
#include "samples/timeline.h"
#include "session/session.h"

struct sample_stream_opts {
	struct sample_consumer consumer;
	const struct sample_filter *filter;
	struct dsos *dsos;
	const struct symbol_opts *symbols;
	unsigned int nr_lanes; /* The threads that may work on it, at least 1. */
	uint64_t parts; /* Those of sample->parts that the consumer reads, as PERF_SAMPLE_* bits. */
	bool with_callers, without_guests;
	/*
	 * Neighbours with the same thread, comm, cpu, event and mapping may come as one resolved
	 * sample, which is faster. Not for use with callers or select().
	 */
	bool with_alike;
	/*
	 * If the recording has switch records, they go into the stream's timeline. Then samples of
	 * EVSEL_SWITCH come with their callers, and even from outside the filter's times, since a
	 * wait may reach into those.
	 */
	bool with_timeline;
	bool in_order; /* Of time. Otherwise the order is roughly that of the file. */
	FILE *dump; /* If set, gets a line for each record. */
};

/* A consumer may read the first group of members. */
struct sample_stream {
	struct sample_stream_opts opts;
	const char *path;
	struct session *session;
	const struct perf_header *header;
	struct machine machine;
	struct binary_finder finder;
	struct ranges times; /* The filter's, with its percent slices turned into times. */
	uint64_t nr_samples, nr_dropped;
	struct timeline timeline; /* The consumer adds the samples to it. */

	struct perf_tool tool;
	struct delivery delivery;
	struct samples in_delivery; /* With several lanes, the samples that the pieces point to. */
	struct timeline switches; /* They join the timeline when no piece is on its way. */
	uint32_t guest_object; /* 0 until a guest is sampled. */
	size_t nr_checked_events;
	bool dropped_untimed; /* --time has dropped a sample with FAKE_TIME. */
};

/*
 * Takes over @window, and borrows @path and what @opts points to. @stream starts as all zeros and
 * must not move afterwards. Call sample_stream__exit() even after a failure.
 */
int sample_stream__open(struct sample_stream *stream, const char *path, struct window *window,
			const struct sample_stream_opts *opts, struct error *err);
void sample_stream__exit(struct sample_stream *stream);

/* Reads on for a short while. Returns 1 if there is more, and 0 once all has been passed on. */
int sample_stream__step(struct sample_stream *stream, struct error *err);
/* Passes on every sample that waits, although its mapping or its chain may still be to come. */
int sample_stream__flush(struct sample_stream *stream, struct error *err);

/* Warns of damage, of lost samples, and of a filter that has kept nothing. */
void sample_stream__warn(const struct sample_stream *stream, struct strlist *warnings);
void sample_stream__warn_of_stacks(struct sample_stream *stream, struct strlist *warnings);

/* Whether --time and --cpu keep what happened at @time on @cpu. */
static inline bool sample_stream__covers(const struct sample_stream *stream, uint64_t time,
					 int32_t cpu)
{
	if (stream->times.len && time >= FAKE_TIME)
		return false;
	return ranges__admit(&stream->times, time) &&
	       ranges__admit(&stream->opts.filter->cpus, (uint32_t)cpu);
}

static inline bool sample_stream__has_timeline(const struct sample_stream *stream)
{
	return stream->opts.with_timeline && stream->header->evlist.has_switches;
}

static inline const struct evsel *sample_stream__evsel(const struct sample_stream *stream,
						       const struct sample *sample)
{
	return &stream->header->evlist.evsels.items[sample->evsel];
}

static inline bool sample__is_of_guest(const struct sample *sample)
{
	return sample->cpumode == PERF_RECORD_MISC_GUEST_KERNEL ||
	       sample->cpumode == PERF_RECORD_MISC_GUEST_USER;
}
