/* SPDX-License-Identifier: GPL-2.0 */
/* A sample together with its thread, the object that it fell in, and its callers. */
#pragma once

#include "machine/threads.h"
#include "session/sample.h"

/* An address, and what was mapped there. It has no padding, so that it can be hashed. */
struct mapped_address {
	uint64_t address, offset;
	uint32_t object; /* An index in the machine's objects; 0 where nothing was mapped. */
	uint16_t level; /* '.' for user mode, 'k' for a kernel, 'H' for anything else. */
	uint16_t is_return; /* 1 for a return address, whose call is in the byte before it. */
};

struct mapped_addresses {
	struct mapped_address *items;
	size_t len, capacity;
};

/* What a consumer has made of a sample's callers. */
struct stack_digest {
	uint32_t id, hash;
};

struct resolved_sample {
	const struct sample *sample;
	const struct thread *thread;
	const struct space *space;
	const struct comm *comm; /* NULL if the thread had no name yet. */
	struct mapped_address ip;
	const struct mapped_address *callers; /* Innermost first. */
	uint32_t nr_callers;
	/* It also stands for this many samples after @sample; see sample_stream_opts.with_alike. */
	uint32_t nr_alike;
	struct stack_digest digest;
	bool is_reduced; /* It has a digest in place of its callers. */
	bool is_deferred; /* It is a late chain, or has one to come. */
	bool is_truncated; /* Its outermost callers are missing. */
	/* If false, the one before it in the batch has its thread, comm and cpu. */
	bool starts_run;
};
