/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "session/backward.h"
#include "session/counters.h"
#include "session/sample-parts.h"

/* `perf record --off-cpu` ends with sums over the whole recording, and dates them from here on. */
#define FAKE_TIME (UINT64_MAX << 32)

/* A field that was not recorded is -1 for pid, tid and cpu, and else 0. */
struct sample {
	uint64_t ip, time, period;
	const struct sample_parts *parts; /* NULL unless it has one that was asked for. */
	/* The rest has no padding, so that it can be compared as bytes. */
	int32_t pid, tid, cpu;
	uint16_t evsel; /* Its index. */
	uint8_t cpumode; /* PERF_RECORD_MISC_USER and so on. */
	bool is_late_chain; /* Not a sample: just the user chain of those with its cookie. */
};

/* Samples wait for a round, so they have left the cache. Ask this many ahead for their parts. */
enum { SAMPLE_LOOKAHEAD = 4 };

static ALWAYS_INLINE void sample__prefetch_parts(const struct sample *sample)
{
	__builtin_prefetch(sample->parts);
}

struct samples {
	struct sample *items;
	size_t len, capacity;
	uint64_t newest; /* The latest time that any has had. */
	struct parts_store parts;
};

static inline size_t samples__bytes(const struct samples *samples)
{
	return samples->len * sizeof(*samples->items) + samples->parts.used;
}

/* Swaps the samples and the memory that holds them, but not `newest`. */
void samples__exchange(struct samples *a, struct samples *b);
void samples__clear(struct samples *samples);
void samples__exit(struct samples *samples);

/* All zeros is a decoder that has seen no sample. */
struct sample_decoder {
	uint64_t wanted_parts[NR_EVSEL_KINDS]; /* PERF_SAMPLE_RAW and so on. */
	struct counters counters;
	struct backward_records held;
	uint64_t nr_unknown; /* Samples that were dropped, since their id is of no event. */
};

/* Reads the fields that have a fixed offset. False if @record is too short for them. */
bool sample__decode(struct sample *sample, const struct evsel *evsel, const struct record *record);

/* Adds to @samples what a SAMPLE record holds: one sample, or for a group read any number. */
int sample_decoder__decode(struct sample_decoder *decoder, const struct evlist *evlist,
			   const struct record *record, struct samples *samples, struct error *err);
/*
 * The same, much faster, for the records at the start of @view. It stops at the first that is not
 * a whole and ordinary sample, and returns how many it has stepped over.
 */
size_t sample_decoder__decode_run(const struct sample_decoder *decoder, const struct evlist *evlist,
				  struct cursor *view, struct samples *samples);
/* Adds the samples that were held since they came newest first. @path is for errors. */
int sample_decoder__release(struct sample_decoder *decoder, const struct evlist *evlist,
			    const char *path, struct samples *samples, struct error *err);
/* Adds a CALLCHAIN_DEFERRED record to @samples, if call chains are wanted. */
int sample_decoder__decode_late_chain(const struct sample_decoder *decoder,
				      const struct evlist *evlist, const struct record *record,
				      struct samples *samples, struct error *err);
void sample_decoder__exit(struct sample_decoder *decoder);
