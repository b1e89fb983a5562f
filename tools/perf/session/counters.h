/* SPDX-License-Identifier: GPL-2.0 */
/* The values of counters, as samples with PERF_SAMPLE_READ and READ records hold them. */
#pragma once

#include "session/evlist.h"

/* Walks through the readings of one record. Its event's read_format must have PERF_FORMAT_ID. */
struct readings {
	struct cursor cursor;
	uint64_t format, left;
	uint64_t id, value, enabled, running; /* Of the current one. */
};

struct readings readings__start(struct cursor cursor, uint64_t read_format);
/* False at the end, and if the cursor is overrun. */
bool readings__next(struct readings *readings);

struct counter {
	struct counter_key {
		uint64_t id;
		int64_t tid; /* An inherited counter is read for each thread on its own. */
	} key;
	uint64_t value, enabled, running; /* As they were last read. */
	double overwritten; /* What it had counted before the oldest sample that was kept. */
	uint32_t evsel;
	int32_t tid; /* The thread that it was first read in. */
	bool is_of_cpu; /* It was read in another thread too, so it follows no thread. */
};

struct counters {
	struct counter *items;
	size_t len, capacity;
	struct hash_index index;
};

/* Notes the times of the current reading of @evsel, made in thread @tid. Leaves the value. */
struct counter *counters__visit(struct counters *counters, const struct readings *readings,
				const struct evsel *evsel, int32_t tid);
/* Takes in a READ record, which `perf record -s` gets when a thread exits. */
void counters__add_record(struct counters *counters, const struct evlist *evlist,
			  const struct record *record);

struct counter_totals {
	double enabled, running, overwritten;
};

/* One for each event. The caller frees them. */
struct counter_totals *counters__totals(const struct counters *counters,
					const struct evlist *evlist);
