// SPDX-License-Identifier: GPL-2.0
#include "match/renamed-scripts.h"

#define SEVERAL UINT32_MAX

struct script_size {
	uint32_t key, nr_traits[2];
};

void renamed_scripts__add_function(struct renamed_scripts *scripts, uint32_t script, bool is_new,
				   uint32_t name, uint32_t column)
{
	struct script_trait_key keys[] = { { name, 0 }, { name, column } };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		uint32_t *owner = &hashmap__findnew(&scripts->traits, &keys[i])->scripts[is_new];

		*owner = !*owner || *owner == script ? script : SEVERAL;
	}
}

static int script_pair__cmp(const void *left, const void *right, void *context)
{
	const struct script_pair *a = left, *b = right;

	if (script_pair__evidence(a) != script_pair__evidence(b))
		return compare(script_pair__evidence(b), script_pair__evidence(a));
	return compare(a->key.old, b->key.old) ?: compare(a->key.new, b->key.new);
}

struct script_pairs renamed_scripts__find(const struct renamed_scripts *scripts)
{
	HASHMAP(struct script_size) sizes = { 0 };
	HASHMAP(struct script_pair) all = { 0 };
	struct script_pairs found = { 0 };

	vector__for_each(&scripts->traits, trait) {
		struct script_pair_key key = { trait->scripts[0], trait->scripts[1] };
		bool kind = trait->key.column;

		if (key.old == SEVERAL || key.new == SEVERAL)
			continue;
		hashmap__findnew(&sizes, &key.old)->nr_traits[kind]++;
		hashmap__findnew(&sizes, &key.new)->nr_traits[kind]++;
		if (key.old && key.new)
			hashmap__findnew(&all, &key)->nr_shared[kind]++;
	}
	vector__for_each(&all, pair) {
		const uint32_t *old = hashmap__find(&sizes, &pair->key.old)->nr_traits;
		const uint32_t *new = hashmap__find(&sizes, &pair->key.new)->nr_traits;

		if (2 * pair->nr_shared[0] > min(old[0], new[0]) ||
		    2 * pair->nr_shared[1] > min(old[1], new[1]))
			vector__push(&found, *pair);
	}
	vector__sort(&found, script_pair__cmp, NULL);
	hashmap__exit(&sizes);
	hashmap__exit(&all);
	return found;
}

void renamed_scripts__exit(struct renamed_scripts *scripts)
{
	hashmap__exit(&scripts->traits);
}
