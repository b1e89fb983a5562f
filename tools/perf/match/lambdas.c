// SPDX-License-Identifier: GPL-2.0
#include "match/lambdas.h"

struct lambda {
	uint32_t key, symbol; /* Ids in `strings`. */
	const struct profile
		*profile; /* The last that had this name. `first_line` is from there. */
	uint32_t first_line;
	bool ambiguous;
};

struct lambdas {
	struct pool strings;
	HASHMAP(struct lambda) all;
};

/* NULL if the function's name in the debug information is as good as its symbol. */
static struct lambda *lambdas__of(struct lambdas *lambdas, const struct profile *profile,
				  const struct function *function)
{
	const char *text =
		profile__string(profile, function->key.start == INLINED_START ? function->key.name :
										function->alias);
	uint32_t id = strpbrk(text, "<{") ? pool__add_string(&lambdas->strings, text) : 0;

	return id ? hashmap__findnew(&lambdas->all, &id) : NULL;
}

static void lambdas__add(struct lambdas *lambdas, const struct profile *profile,
			 const struct function *function)
{
	const char *name = profile__string(profile, function->key.name);
	struct lambda *lambda = lambdas__of(lambdas, profile, function);
	uint32_t symbol;

	if (!lambda)
		return;
	lambda->ambiguous |=
		lambda->profile == profile && lambda->first_line != function->first_line;
	lambda->profile = profile;
	lambda->first_line = function->first_line;
	if (function->key.start == INLINED_START)
		return;
	symbol = pool__add(&lambdas->strings, name, strcspn(name, ".")); /* Not that of a clone. */
	lambda->ambiguous |= lambda->symbol && lambda->symbol != symbol;
	lambda->symbol = symbol;
}

static void lambdas__apply(struct lambdas *lambdas, struct profile_names *ids, struct arena *arena)
{
	const struct profile *profile = ids->profile;

	ids->symbols = arena__alloc(arena, profile->functions.len * sizeof(*ids->symbols));
	vector__for_each(&profile->functions, function) {
		const struct lambda *lambda = lambdas__of(lambdas, profile, function);

		if (function->key.start == INLINED_START && lambda && lambda->symbol &&
		    !lambda->ambiguous)
			ids->symbols[function - profile->functions.items] = arena__strdup(
				arena, pool__string(&lambdas->strings, lambda->symbol));
	}
}

void names__adopt_symbols(struct names *names)
{
	struct lambdas lambdas = { 0 };

	vector__for_each(&names->profiles, ids)
		vector__for_each(&ids->profile->functions, function)
			lambdas__add(&lambdas, ids->profile, function);
	vector__for_each(&names->profiles, ids)
		lambdas__apply(&lambdas, ids, &names->arena);
	hashmap__exit(&lambdas.all);
	pool__exit(&lambdas.strings);
}
