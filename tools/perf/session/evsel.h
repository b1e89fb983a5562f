/* SPDX-License-Identifier: GPL-2.0 */
/* One recorded event: its attr, and where its records keep their fields. */
#pragma once

#include "session/record.h"

/* The bits of perf_event_attr's flag word that we use, as a little-endian compiler lays them out.
 */
enum attr_flag {
	ATTR_INHERIT = 1 << 1,
	ATTR_EXCLUDE_USER = 1 << 4,
	ATTR_EXCLUDE_KERNEL = 1 << 5,
	ATTR_EXCLUDE_HV = 1 << 6,
	ATTR_FREQ = 1 << 10,
	ATTR_PRECISE_LOW = 1 << 15,
	ATTR_PRECISE = 3 << 15,
	ATTR_SAMPLE_ID_ALL = 1 << 18,
	ATTR_EXCLUDE_HOST = 1 << 19,
	ATTR_EXCLUDE_GUEST = 1 << 20,
	ATTR_EXCLUDE_CALLCHAIN_USER = 1 << 22,
	ATTR_USE_CLOCKID = 1 << 25,
	ATTR_CONTEXT_SWITCH = 1 << 26,
	ATTR_WRITE_BACKWARD = 1 << 27,
};

/* Newer than some of the kernel headers that we build with. */
enum { READ_FORMAT_LOST = 1 << 4, BRANCH_HW_INDEX = 1 << 17, BRANCH_COUNTERS = 1 << 19 };

enum { ATTR_MIN_SIZE = 64 };

/* perf_event_attr in our byte order. A field that an old attr lacks is 0. */
struct event_attr {
	uint32_t type, size;
	uint64_t config, config1, config2;
	uint64_t sample_period; /* Or the frequency. */
	uint64_t sample_type, read_format, flags;
	uint64_t branch_sample_type, sample_regs_user;
	uint16_t sample_max_stack;
	uint8_t bytes[sizeof(struct perf_event_attr)]; /* As recorded, for scripts. */
};

enum { FIELD_ABSENT = -1 };

/* Offsets into a sample's body, or FIELD_ABSENT. */
struct sample_layout {
	int id, ip, tid, time, addr, cpu, period;
	unsigned int fixed_size; /* Where the fields of varying size begin. */
};

/* Distances back from the end of any other record of the kernel's, or FIELD_ABSENT. */
struct trailer_layout {
	int id, tid, time, cpu;
	unsigned int size;
};

/* What an event's samples tell about where the time went. */
enum evsel_kind {
	EVSEL_OTHER,
	EVSEL_CPU_TIME, /* A clock, or cycles. */
	EVSEL_SWITCH, /* It is sampled as a thread leaves the processor. */
	EVSEL_OFF_CPU, /* That of `perf record --off-cpu`, whose periods are waits in nanoseconds.
			*/
	NR_EVSEL_KINDS,
};

struct evsel {
	struct event_attr attr;
	struct sample_layout layout;
	struct trailer_layout trailer;
	enum evsel_kind kind;
	uint32_t index; /* In its evlist. */
	uint32_t leader; /* The index of its group's leader, or else its own. */
	char *name; /* NULL unless the recording stores one; see evsel__name(). */
};

static inline bool is_big_endian(bool swap)
{
	return swap != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

/* Its samples get their periods from readings of counters, as with `-e '{a,b}:S'`. */
static inline bool evsel__reads_counters(const struct evsel *evsel)
{
	return evsel->attr.sample_type & PERF_SAMPLE_READ &&
	       evsel->attr.read_format & PERF_FORMAT_ID;
}

/* @bytes holds one perf_event_attr of any size and nothing else. */
void event_attr__parse(struct event_attr *attr, struct cursor bytes);
void evsel__init(struct evsel *evsel, const struct event_attr *attr, uint32_t index);
void evsel__set_name(struct evsel *evsel, const char *name);
