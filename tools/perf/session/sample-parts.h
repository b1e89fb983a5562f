/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of a sample that vary in size. They are decoded, and kept, only on request. */
#pragma once

#include "lib/vector.h"
#include "session/evsel.h"

struct branch {
	uint64_t from, to;
	uint16_t cycles; /* Since the branch before it; 0 if the processor does not count them. */
	bool mispredicted, predicted;
	bool in_transaction, aborts_transaction;
};

/* The fields of fixed size need no asking for, so their bits stand for the whole record. */
#define WHOLE_RECORD (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)

/* What was not recorded, or not asked for, is empty. Numbers are in our byte order. */
struct sample_parts {
	const uint64_t *callchain; /* With its context markers, but without a cookie. */
	const struct branch *branches; /* The latest first. */
	const uint64_t *regs; /* Of user mode: one for each bit of sample_regs_user, or NULL. */
	const uint8_t *stack; /* From the user stack pointer up, in the recording's byte order. */
	const uint8_t *raw; /* In the recording's byte order, with a NUL after it. */
	uint64_t addr; /* Of the data. It is here since few want it. */
	const uint8_t *record; /* All of it, as recorded. */
	uint64_t cookie; /* Unless it is 0, the user chain comes in the late chain that has it. */
	uint16_t nr_callchain, nr_branches, stack_size, raw_size, record_size;
	bool stack_is_full; /* The dump took all the room that it was given. */
	uint8_t regs_abi; /* PERF_SAMPLE_REGS_ABI_64 and so on. */
};

/* Holds the parts of samples that wait. Its memory is used again and again. All zeros is empty. */
struct parts_store {
	VECTOR(uint8_t *) blocks;
	size_t used; /* Bytes, counting whole blocks before the last one in use. */
};

/* Copies the fields in @wanted, a mask of PERF_SAMPLE_*. NULL if @record is too short for them. */
const struct sample_parts *parts_store__add(struct parts_store *store, const struct evsel *evsel,
					    const struct record *record, uint64_t wanted);
/* The same for a CALLCHAIN_DEFERRED record. */
const struct sample_parts *parts_store__add_late_chain(struct parts_store *store,
						       const struct record *record);
/* Parts that have only the call chain at @c, which starts with its length. */
const struct sample_parts *parts_store__add_chain(struct parts_store *store, struct cursor *c);
void parts_store__exit(struct parts_store *store);

/* A copy that outlasts the store, without what stacks are made from. One free() releases it. */
struct sample_parts *sample_parts__dup(const struct sample_parts *parts);

static inline void parts_store__clear(struct parts_store *store)
{
	store->used = 0;
}
