/* SPDX-License-Identifier: GPL-2.0 */
/* Which scripts are the same under another name, such as a bundle with a hash in its name. */
#pragma once

#include "lib/hashmap.h"

/* Something that a script has: a function's name, alone or with its column. */
struct script_trait {
	struct script_trait_key {
		uint32_t name, column;
	} key;
	uint32_t scripts[2]; /* The old one and the new one that have it. */
};

/* The scripts that are on one side only. They are numbered from 1. All zeros is empty. */
struct renamed_scripts {
	HASHMAP(struct script_trait) traits;
};

struct script_pair {
	struct script_pair_key {
		uint32_t old, new;
	} key;
	uint32_t nr_shared[2]; /* Names alone, and names with columns. */
};

struct script_pairs {
	struct script_pair *items;
	size_t len, capacity;
};

/* How many functions the two scripts share at least. */
static inline uint32_t script_pair__evidence(const struct script_pair *pair)
{
	return max(pair->nr_shared[0], pair->nr_shared[1]);
}

void renamed_scripts__add_function(struct renamed_scripts *scripts, uint32_t script, bool is_new,
				   uint32_t name, uint32_t column);
/*
 * The pairs that share most traits of one kind that the smaller script has, the best first. A trait
 * that two scripts of one side have is not counted. The caller frees the list.
 */
struct script_pairs renamed_scripts__find(const struct renamed_scripts *scripts);
void renamed_scripts__exit(struct renamed_scripts *scripts);
