/* SPDX-License-Identifier: GPL-2.0 */
/* What the steps of pprof__read() share. */
#pragma once

#include "formats/pprof/sample.h"
#include "formats/pprof/tables.h"
#include "profile/builder.h"

/* A mapping, location or function, by its id. */
struct pprof_item {
	uint64_t key;
	const void *message;
	uint32_t number; /* Its index in the profile plus one, once it is there. */
};

struct pprof_items {
	HASHMAP(struct pprof_item) by_id;
};

/* Where the values of an event are. Columns count from 1, and 0 is none. */
struct pprof_source {
	uint32_t event, period_column, count_column;
	uint32_t sampled_column; /* Without counts: the values that were sampled once a period. */
	struct cost total; /* With the samples that a filter drops. */
};

/* The labels of the last sample, and what has been made of them. */
struct last_labels {
	struct bytes encoded;
	uint32_t thread, index;
	bool is_admitted;
};

struct pprof_reader {
	const struct pprof_tables *tables;
	const Pprof__Profile *message; /* That of @tables. */
	const Pprof__Run *run; /* NULL unless we wrote it. */
	const struct load_job *job;
	struct profile *profile;
	struct builder builder;
	uint32_t *strings; /* By index in the file: the id in the profile, once it is there. */
	struct pprof_items mappings, locations, functions;
	uint32_t *frame_numbers; /* The number of the locations with the ids 1 to n_locations. */
	struct last_labels last_labels;
	VECTOR(struct pprof_source) sources; /* Only for the events that have values. */
	struct strlist negative; /* The events that are left out for their negative values. */
	const char *fault; /* The first. Reading goes on with stand-ins, and is checked once. */
};

static inline void pprof_reader__fail(struct pprof_reader *reader, const char *fault)
{
	reader->fault = reader->fault ?: fault;
}

static inline const char *pprof_reader__text(struct pprof_reader *reader, int64_t index)
{
	if ((uint64_t)index < reader->message->n_strings)
		return reader->message->strings[index];
	pprof_reader__fail(reader, "a string is missing");
	return "";
}

/* The same, as an id in the profile. */
static inline uint32_t pprof_reader__string(struct pprof_reader *reader, int64_t index)
{
	const char *text = pprof_reader__text(reader, index);

	if (*text && !reader->strings[index])
		reader->strings[index] = builder__string(&reader->builder, text);
	return *text ? reader->strings[index] : 0;
}

static inline bool pprof_reader__is_negative(const struct pprof_reader *reader, size_t column)
{
	return column < reader->tables->is_negative.len &&
	       reader->tables->is_negative.items[column];
}

/* events.c: fills the profile's events, and the sources. */
void pprof_reader__read_events(struct pprof_reader *reader);
/* What @sample adds to the event of @source. */
struct cost pprof_reader__cost(const struct pprof_reader *reader, const struct pprof_sample *sample,
			       const struct pprof_source *source);

/* coverage.c */
struct event_coverage pprof_reader__stored_coverage(struct pprof_reader *reader,
						    const Pprof__Event *own);
/* Fills the run's, and what the events were not stored with. It needs the sources' totals. */
void pprof_reader__read_coverage(struct pprof_reader *reader);

/* code.c: lists the locations and functions, and fills the profile's dsos. */
void pprof_reader__read_code(struct pprof_reader *reader);
/* The frame of a location. Like a recording's, it is only added when a sample needs it. */
uint32_t pprof_reader__find_frame(struct pprof_reader *reader, uint64_t id);

/* The same, without a hash lookup where the ids count up from 1, as they nearly always do. */
static inline uint32_t pprof_reader__frame(struct pprof_reader *reader, uint64_t id)
{
	if (unlikely(id - 1 >= reader->message->n_locations))
		return pprof_reader__find_frame(reader, id);
	if (unlikely(!reader->frame_numbers[id - 1]))
		reader->frame_numbers[id - 1] = pprof_reader__find_frame(reader, id) + 1;
	return reader->frame_numbers[id - 1] - 1;
}

/* read-samples.c: these need the events and the code. Damage may also show in reader->fault. */
int pprof_reader__read_samples(struct pprof_reader *reader, struct error *err);
void pprof_reader__read_calls(struct pprof_reader *reader);
