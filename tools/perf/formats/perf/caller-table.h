/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turns callers into the ids of a profile's frames, and packs them. Each thread has its own, and
 * needs the profile only for a caller that it has not met.
 */
#pragma once

#include "profile/profile.h"
#include "samples/resolved-sample.h"

/* All zeros is empty. */
struct caller_table {
	struct known_caller *slots; /* Open addressing, with at least half of them free. */
	size_t nr_slots, count;
	uint32_t cut_frame; /* Its id plus one, once it has been met. */
	VECTOR(uint32_t) frames; /* The stack that was last looked up. */
	struct stack_table packed; /* What digests refer to, until the user empties it. */
	CACHE_PADDING;
};

/*
 * Puts the callers of @resolved in table->frames, and adds the new ones to @profile. If that is
 * NULL, it gives up at a new one and returns false.
 */
bool caller_table__look_up(struct caller_table *table, const struct resolved_sample *resolved,
			   struct profile *profile);
/* Adds table->frames to table->packed. */
struct stack_digest caller_table__pack(struct caller_table *table);
void caller_table__exit(struct caller_table *table);
