/* SPDX-License-Identifier: GPL-2.0 */
/* The framing of perf.data's records. The kernel's own types are in <linux/perf_event.h>. */
#pragma once

#include <linux/perf_event.h>

#include "lib/cursor.h"
#include "lib/error.h"

/* The types that perf adds. They have no sample_id trailer. */
enum {
	RECORD_FIRST_USER_TYPE = 64,
	RECORD_ATTR = 64,
	RECORD_EVENT_TYPE = 65,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_ID_INDEX = 69,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
	RECORD_SIMPLEPERF_TRACING_DATA = 32777,
};

/* Newer than some of the kernel headers that we build with. */
enum { RECORD_CALLCHAIN_DEFERRED = 22 };

enum { RECORD_HEADER_SIZE = 8 };

struct record {
	uint32_t type;
	uint16_t misc;
	uint16_t size; /* With the header. */
	bool swap;
	const uint8_t *body; /* What follows the header. Valid until the next record is read. */
	const uint8_t *payload; /* What follows TRACING_DATA, for as long; else NULL. */
	const char *path;
	uint64_t offset; /* In its file; for a compressed record, that of its chunk. */
};

static inline void record__set_header(struct record *record, const uint8_t *header, bool swap)
{
	record->type = load_u32(header, swap);
	record->misc = load_u16(header + 4, swap);
	record->size = load_u16(header + 6, swap);
	record->swap = swap;
	record->payload = NULL;
	record->body = header + RECORD_HEADER_SIZE;
}

static inline struct cursor record__cursor(const struct record *record)
{
	return (struct cursor){
		.data = record->body,
		.size = record->size - RECORD_HEADER_SIZE,
		.swap = record->swap,
	};
}

static inline unsigned int record__cpumode(const struct record *record)
{
	return record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

/* MMAP2, FINISHED_ROUND and so on; UNKNOWN for a type that we have not heard of. */
const char *record__name(const struct record *record);

#define record__error(record, err, ...) \
	error__at(err, -EBADMSG, (record)->path, (record)->offset, __VA_ARGS__)

static inline int record__too_short(const struct record *record, struct error *err)
{
	return record__error(record, err, "a %s record of %u bytes is too short for its fields",
			     record__name(record), record->size);
}
