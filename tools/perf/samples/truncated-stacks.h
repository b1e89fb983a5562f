/* SPDX-License-Identifier: GPL-2.0 */
/* Counts the stacks that stop early, by cause, and warns of them. */
#pragma once

#include "lib/strlist.h"
#include "unwind/rule-cache.h"
#include "unwind/stack-end.h"

/* All zeros is empty. */
struct truncated_stacks {
	uint64_t nr_stacks; /* Cut or not. */
	HASHMAP(struct truncation_count {
		struct truncation {
			uint32_t cause; /* An enum stack_end. */
			uint32_t object; /* Of the last frame. */
		} key;
		uint64_t stacks;
	}) counts;
};

static inline void truncated_stacks__add(struct truncated_stacks *truncated, struct truncation cut)
{
	hashmap__findnew(&truncated->counts, &cut)->stacks++;
}

void truncated_stacks__add_all(struct truncated_stacks *truncated,
			       const struct truncated_stacks *more);
/* Adds a warning for each cause that is not rare. */
void truncated_stacks__warn(const struct truncated_stacks *truncated, struct rule_cache *rules,
			    const char *path, struct strlist *warnings);
