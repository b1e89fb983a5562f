/* SPDX-License-Identifier: GPL-2.0 */
/* The rule for each address that a recording's stacks pass through, worked out once. */
#pragma once

#include "machine/objects.h"
#include "unwind/cfi.h"

struct known_rule {
	struct rule_key {
		uint64_t offset, object;
	} key;
	const struct unwind_rule *rule;
};

/* Set the first four members, and zero the rest. */
struct rule_cache {
	const struct objects *objects;
	const struct build_ids *build_ids;
	struct binary_finder finder;
	const struct arch *arch; /* Need not be set until the first lookup. */

	HASHMAP(struct known_rule) known;
	struct pool distinct;
	struct expressions expressions;
	HASHMAP(struct object_cfi {
		uint32_t key;
		struct cfi *cfi;
	}) files;
};

const struct unwind_rule *rule_cache__learn(struct rule_cache *rules, struct rule_key key);

/* The rule lasts as long as @rules. */
static inline const struct unwind_rule *rule_cache__find(struct rule_cache *rules,
							 struct rule_key key)
{
	const struct known_rule *known = hashmap__find(&rules->known, &key);

	return likely(known) ? known->rule : rule_cache__learn(rules, key);
}

/* See cfi__lacks_frame(). The answer is not cached. */
bool rule_cache__lacks_frame(struct rule_cache *rules, const struct arch *arch,
			     struct rule_key key);

/* For an @object that has given RULE_NO_BINARY: "CAUSE; REMEDY". */
const char *rule_cache__problem(struct rule_cache *rules, uint32_t object);
void rule_cache__exit(struct rule_cache *rules);
