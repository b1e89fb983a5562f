/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Deferred user chains. The kernel may leave a cookie in a sample, and walk the user stack only on
 * its way out. That chain comes in a record of its own, and if the thread has moved to another
 * processor, it may come first.
 */
#pragma once

#include "formats/perf/stacks.h"
#include "formats/perf/tally.h"

struct late_chain {
	struct late_key {
		uint64_t cookie;
		int64_t tid;
	} key;
	uint32_t stack;
};

struct waiting_sample {
	struct late_key wanted;
	struct tally_key key;
	uint64_t period;
	bool in_user_mode; /* Then the chain starts with the sample's own address. */
	bool has_waited; /* Through a whole turn. */
};

/* All zeros is empty. Memory is bounded: chains are kept, and samples wait, for two turns. */
struct late_chains {
	HASHMAP(struct late_chain) turns[2]; /* The present one first. */
	VECTOR(struct waiting_sample) waiting;
	size_t turn_length;
};

/* Takes a sample with a cookie, or a late chain, and the @part of its stack that it holds. */
void late_chains__add(struct late_chains *late, const struct sample *sample, struct tally_key key,
		      struct stack part, struct stack_builder *builder, struct tallies *tallies);
/* Adds the samples that still wait to @tallies, marked as cut if their chain has not come. */
void late_chains__finish(struct late_chains *late, struct stack_builder *builder,
			 struct tallies *tallies);
void late_chains__exit(struct late_chains *late);
