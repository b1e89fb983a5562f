/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sample whose user chain is deferred must wait for it, and to keep the order, so must all that
 * follow. A thread's chains come in the order of their samples, and each serves one or more.
 */
#pragma once

#include "formats/perf/stacks.h"

struct held_sample {
	struct sample sample; /* Owns its parts. */
	const struct comm *comm;
	struct code_addresses stack; /* Its own address first. */
	bool lacks_chain;
	struct held_sample *next;
	struct held_sample *next_of_thread; /* That lacks its chain as well. */
};

/* All zeros is empty. */
struct backlog {
	struct held_sample *first, *last;
	size_t len;
	HASHMAP(struct deferring_thread) threads;
};

/* Copies @sample and its @stack. */
void backlog__add(struct backlog *backlog, const struct sample *sample, const struct comm *comm,
		  const struct code_addresses *stack);
void backlog__add_chain(struct backlog *backlog, const struct sample *chain,
			const struct code_addresses *callers);
/*
 * The oldest sample, for the caller to delete, or NULL if it should wait on. It goes without its
 * chain if that is lost, if too many wait behind it, or @at_end.
 */
struct held_sample *backlog__take(struct backlog *backlog, bool at_end);
void backlog__exit(struct backlog *backlog);

void held_sample__delete(struct held_sample *held); /* Accepts NULL. */
DEFINE_SCOPED(held_sample)
