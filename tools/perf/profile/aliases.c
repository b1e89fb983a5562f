// SPDX-License-Identifier: GPL-2.0
#include "profile/aliases.h"

struct alias {
	uint32_t key, symbol; /* Ids in `strings`. */
	const struct profile *profile; /* The last that had it, and at which line. */
	uint32_t first_line;
	bool ambiguous;
};

struct aliases {
	struct pool strings;
	HASHMAP(struct alias) all;
};

/* NULL if the function's name in the debug information is as good as its symbol. */
static struct alias *aliases__of(struct aliases *aliases, const struct profile *profile,
				 const struct function *function)
{
	const char *text =
		profile__string(profile, function->key.start == INLINED_START ? function->key.name :
										function->alias);
	uint32_t id = strpbrk(text, "<{") ? pool__add_string(&aliases->strings, text) : 0;

	return id ? hashmap__findnew(&aliases->all, &id) : NULL;
}

static void aliases__add(struct aliases *aliases, const struct profile *profile,
			 const struct function *function)
{
	const char *name = profile__string(profile, function->key.name);
	struct alias *alias = aliases__of(aliases, profile, function);
	uint32_t symbol;

	if (!alias)
		return;
	alias->ambiguous |= alias->profile == profile && alias->first_line != function->first_line;
	alias->profile = profile;
	alias->first_line = function->first_line;
	if (function->key.start == INLINED_START)
		return;
	symbol = pool__add(&aliases->strings, name, strcspn(name, ".")); /* Not that of a clone. */
	alias->ambiguous |= alias->symbol && alias->symbol != symbol;
	alias->symbol = symbol;
}

static void aliases__apply(struct aliases *aliases, struct profile *profile)
{
	vector__for_each(&profile->functions, function) {
		const struct alias *alias = aliases__of(aliases, profile, function);

		/* A loaded profile's functions are reached by index only, so a key may change. */
		if (function->key.start == INLINED_START && alias && alias->symbol &&
		    !alias->ambiguous)
			function->key.name = pool__add_string(
				&profile->strings, pool__string(&aliases->strings, alias->symbol));
	}
}

void profiles__adopt_symbols(const struct profiles *profiles)
{
	struct aliases aliases = { 0 };

	vector__for_each(profiles, profile)
		vector__for_each(&(*profile)->functions, function)
			aliases__add(&aliases, *profile, function);
	vector__for_each(profiles, profile)
		aliases__apply(&aliases, *profile);
	hashmap__exit(&aliases.all);
	pool__exit(&aliases.strings);
}
