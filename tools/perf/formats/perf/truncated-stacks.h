/* SPDX-License-Identifier: GPL-2.0 */
/* The count of the stacks that stop early, and the warnings that it comes to. */
#pragma once

#include "profile/profile.h"
#include "unwind/rule-cache.h"
#include "unwind/stack-end.h"

/* All zeros is empty. */
struct cuts {
	uint64_t nr_stacks; /* Cut or not. */
	HASHMAP(struct cut_count {
		struct cut {
			uint32_t cause; /* An enum stack_end. */
			uint32_t object; /* Of the last frame. */
		} key;
		uint64_t stacks;
	}) counts;
};

static inline void cuts__add(struct cuts *cuts, struct cut cut)
{
	hashmap__findnew(&cuts->counts, &cut)->stacks++;
}

/* Gives @profile a warning for each cause. */
void cuts__warn(const struct cuts *cuts, struct rule_cache *rules, struct profile *profile);
