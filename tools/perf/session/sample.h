/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/hashmap.h"
#include "session/evlist.h"

/* A field that was not recorded is -1 for pid, tid and cpu, and else 0. */
struct sample {
	uint64_t ip, time, period;
	int32_t pid, tid, cpu;
	uint16_t evsel; /* Its index. */
	uint8_t cpumode; /* PERF_RECORD_MISC_USER and so on. */
};

struct samples {
	struct sample *items;
	size_t len, capacity;
};

struct counter {
	struct counter_key {
		uint64_t id;
		int64_t tid; /* An inherited counter is read for each thread on its own. */
	} key;
	uint64_t value;
};

/* All zeros is a decoder that has seen no sample. */
struct sample_decoder {
	HASHMAP(struct counter) counters; /* As they were last read. */
	uint64_t nr_unknown; /* Samples that were dropped, since their id is of no event. */
};

/* Replaces the last of @samples by one for each counter that @record reads and that has risen. */
int sample_decoder__split(struct sample_decoder *decoder, const struct evlist *evlist,
			  const struct record *record, struct samples *samples, struct error *err);

static inline uint64_t sample_field(const struct record *record, int offset, uint64_t otherwise)
{
	return offset == FIELD_ABSENT ? otherwise : load_u64(record->body + offset, record->swap);
}

static inline int32_t sample_half_field(const struct record *record, int offset, int half)
{
	if (offset == FIELD_ABSENT)
		return -1;
	return (int32_t)load_u32(record->body + offset + half * sizeof(uint32_t), record->swap);
}

/* Reads the fields that have a fixed place. False if @record is too short for them. */
static inline bool sample__decode(struct sample *sample, const struct evsel *evsel,
				  const struct record *record)
{
	const struct sample_layout *layout = &evsel->layout;

	if (record->size < RECORD_HEADER_SIZE + layout->fixed_size)
		return false;
	*sample = (struct sample){
		.ip = sample_field(record, layout->ip, 0),
		.time = sample_field(record, layout->time, 0),
		.period = sample_field(record, layout->period, evsel->attr.sample_period),
		.pid = sample_half_field(record, layout->tid, 0),
		.tid = sample_half_field(record, layout->tid, 1),
		.cpu = sample_half_field(record, layout->cpu, 0),
		.evsel = evsel->index,
		.cpumode = record__cpumode(record),
	};
	return true;
}

/* Adds to @samples what a SAMPLE record holds: one sample, or for a group read any number. */
static inline int sample_decoder__decode(struct sample_decoder *decoder,
					 const struct evlist *evlist, const struct record *record,
					 struct samples *samples, struct error *err)
{
	if (unlikely(!evlist->evsels.len))
		return record__error(record, err, "a sample comes before any event is described");

	const struct evsel *evsel = evlist__sample_evsel(evlist, record);

	if (unlikely(!evsel)) {
		decoder->nr_unknown++;
		return 0;
	}

	vector__reserve(samples, 1);
	if (unlikely(!sample__decode(&samples->items[samples->len], evsel, record)))
		return record__too_short(record, err);
	samples->len++;
	if (unlikely(evsel->attr.sample_type & PERF_SAMPLE_READ))
		return sample_decoder__split(decoder, evlist, record, samples, err);
	return 0;
}

void sample_decoder__exit(struct sample_decoder *decoder);
