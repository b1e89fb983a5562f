/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of a sample that vary in size. They are decoded, and kept, only on request. */
#pragma once

#include "lib/vector.h"
#include "session/evsel.h"

/* What was not recorded, or not asked for, is empty. */
struct sample_parts {
	const uint8_t *raw; /* In the recording's byte order, with a NUL after it. */
	uint32_t raw_size;
};

/* Holds the parts of samples that wait. Its memory is used again and again. All zeros is empty. */
struct parts_store {
	VECTOR(uint8_t *) blocks;
	size_t used; /* Bytes, counting whole blocks before the last one in use. */
};

/* Copies the fields in @wanted, a mask of PERF_SAMPLE_*. NULL if @record is too short for them. */
const struct sample_parts *parts_store__add(struct parts_store *store, const struct evsel *evsel,
					    const struct record *record, uint64_t wanted);
void parts_store__exit(struct parts_store *store);

static inline void parts_store__clear(struct parts_store *store)
{
	store->used = 0;
}
