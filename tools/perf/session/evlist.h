/* SPDX-License-Identifier: GPL-2.0 */
/* A recording's events, and the way from a record to its event. */
#pragma once

#include "lib/hashmap.h"
#include "session/evsel.h"

/* An event has an id for each processor or thread that it was opened on. */
struct event_id {
	uint64_t key;
	uint32_t evsel;
};

struct pmu {
	uint32_t type;
	char *name;
};

struct evlist {
	VECTOR(struct evsel) evsels; /* In a pipe, more may follow the first samples. */
	HASHMAP(struct event_id) ids;
	VECTOR(struct pmu) pmus;
	uint64_t sample_types; /* The fields that any event has. */
	bool has_switches; /* An event asks for switch records, or one of those has come. */
};

/* @ids holds 64-bit numbers to its end. @path and @offset are for the message. */
int evlist__add(struct evlist *evlist, const struct event_attr *attr, struct cursor ids,
		const char *path, uint64_t offset, struct error *err);
void evlist__exit(struct evlist *evlist);

/* NULL if there is none. */
struct evsel *evlist__find_id(const struct evlist *evlist, uint64_t id);
const char *evlist__pmu_name(const struct evlist *evlist, uint32_t type);

/* The event of a SAMPLE record; NULL if its id is unknown. The list must not be empty. */
static ALWAYS_INLINE const struct evsel *evlist__sample_evsel(const struct evlist *evlist,
							      const struct record *record)
{
	const struct evsel *first = evlist->evsels.items;

	/* The caller finds out about a record that is too short for the id. */
	if (evlist->evsels.len == 1 ||
	    record->size < RECORD_HEADER_SIZE + first->layout.id + sizeof(uint64_t))
		return first;
	return evlist__find_id(evlist, load_u64(record->body + first->layout.id, record->swap));
}

/* The event whose layout the trailer of any other record of the kernel's has. */
const struct evsel *evlist__trailer_evsel(const struct evlist *evlist, const struct record *record);
/* The time in the trailer of such a record; 0 if it has none. */
uint64_t evlist__record_time(const struct evlist *evlist, const struct record *record);
/* The processor in the trailer of such a record; -1 if it has none. */
int32_t evlist__record_cpu(const struct evlist *evlist, const struct record *record);
/* Whether the side band has times. If not, records hold in the order of the file. */
bool evlist__is_timed(const struct evlist *evlist);
