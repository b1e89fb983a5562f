// SPDX-License-Identifier: GPL-2.0
#include "match/code/linker-aliases.h"

struct side_count {
	unsigned int count, last; /* The last side that was counted, plus one. */
};

/* On how many sides a sampled function has a name, and on how many it is called by it. */
struct alias_use {
	struct side_count has, called;
};

struct alias_index {
	struct pool names; /* All names of the functions that have several. */
	struct alias_use *uses; /* By their ids. */
};

static const char *next_line(const char *text)
{
	return strchrnul(text, '\n') + !!strchr(text, '\n');
}

#define for_each_alias(profile, function, alias)                                            \
	for (const char *alias = profile__string(profile, (function)->other_names); *alias; \
	     alias = next_line(alias))

static uint32_t alias_index__find(const struct alias_index *index, const char *line)
{
	return pool__find(&index->names, line, strcspn(line, "\n"));
}

static void side_count__add(struct side_count *sides, unsigned int side)
{
	sides->count += sides->last != side + 1;
	sides->last = side + 1;
}

static void alias_index__add(struct alias_index *index, const struct profile *profile)
{
	vector__for_each(&profile->functions, function) {
		if (function->other_names)
			pool__add_string(&index->names,
					 profile__string(profile, function->key.name));
		for_each_alias(profile, function, alias)
			pool__add(&index->names, alias, strcspn(alias, "\n"));
	}
}

static void alias_index__count(struct alias_index *index, const struct profile_names *ids)
{
	const struct profile *profile = ids->profile;

	vector__for_each(&profile->functions, function) {
		uint32_t own =
			alias_index__find(index, profile__string(profile, function->key.name));

		if (function->key.start == INLINED_START)
			continue;
		side_count__add(&index->uses[own].has, ids->side);
		side_count__add(&index->uses[own].called, ids->side);
		for_each_alias(profile, function, alias)
			side_count__add(&index->uses[alias_index__find(index, alias)].has,
					ids->side);
	}
}

/* Every side must come to the same choice, so a tie goes to the name that was seen first. */
static bool alias_index__prefers(const struct alias_index *index, uint32_t a, uint32_t b)
{
	const struct alias_use *uses = index->uses;

	if (uses[a].has.count != uses[b].has.count)
		return uses[a].has.count > uses[b].has.count;
	if (uses[a].called.count != uses[b].called.count)
		return uses[a].called.count > uses[b].called.count;
	return a < b;
}

static void alias_index__apply(const struct alias_index *index, struct names *names,
			       struct profile_names *ids)
{
	const struct profile *profile = ids->profile;
	unsigned int nr_sides = vector__last(&names->profiles)->side + 1;

	vector__for_each(&profile->functions, function) {
		if (!function->other_names)
			continue;

		uint32_t own =
			alias_index__find(index, profile__string(profile, function->key.name));
		uint32_t best = own;

		for_each_alias(profile, function, alias)
			if (alias_index__prefers(index, alias_index__find(index, alias), best))
				best = alias_index__find(index, alias);
		if (best == own || index->uses[own].called.count == nr_sides ||
		    index->uses[best].has.count < nr_sides)
			continue;
		if (!ids->symbols)
			ids->symbols = arena__alloc(&names->arena,
						    profile->functions.len * sizeof(*ids->symbols));
		ids->symbols[function - profile->functions.items] =
			arena__strdup(&names->arena, pool__string(&index->names, best));
	}
}

void names__choose_aliases(struct names *names)
{
	struct alias_index index = { 0 };

	vector__for_each(&names->profiles, ids)
		alias_index__add(&index, ids->profile);
	if (pool__count(&index.names) == 1)
		return;
	index.uses = xcalloc(pool__count(&index.names), sizeof(*index.uses));
	vector__for_each(&names->profiles, ids)
		alias_index__count(&index, ids);
	vector__for_each(&names->profiles, ids)
		alias_index__apply(&index, names, ids);
	free(index.uses);
	pool__exit(&index.names);
}
