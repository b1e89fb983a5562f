// SPDX-License-Identifier: GPL-2.0
#include "hist/missing-fields.h"

static bool profile__serves(const struct profile *profile, const struct sort_key *key)
{
	/* Other keys need a dso only to find names in it. */
	unsigned int needs = key->kind == NAME_DSO ? key->needs : key->needs & ~NEED_DSO;

	return !(needs & profile->lacks);
}

int sort_order__fit(struct sort_order *resolved, const struct sort_order *asked,
		    const struct filter_opts *filters, const struct profile *profile,
		    struct error *err)
{
	size_t kept = 0;

	for (enum name_kind kind = 0; kind < NR_NAME_KINDS; kind++) {
		const struct sort_key *key = sort_key__of(kind);
		bool sorted = sort_order__has(asked, kind);

		if ((sorted || pool__count(&filters->patterns[kind]) > 1) &&
		    !profile__serves(profile, key))
			return error__set(
				err, -EINVAL,
				"%s: it does not say which %s a sample belongs to, so that cannot be used as a %s",
				profile->path, key->name, sorted ? "sort key" : "filter");
	}
	for (size_t i = 0; i < resolved->len; i++)
		if (profile__serves(profile, resolved->keys[i]))
			resolved->keys[kept++] = resolved->keys[i];
	resolved->len = kept;
	return 0;
}

int profile__need_stacks(const struct profile *profile, const char *what, struct error *err)
{
	if (!(profile->lacks & NEED_STACK))
		return 0;
	if (profile->has_call_graph)
		return error__set(
			err, -EINVAL,
			"%s: a callgrind profile has calls but no call stacks, so it cannot give %s. "
			"It has the costs of functions, inclusive ones too (--children), and of "
			"lines (-s srcline)",
			profile->path, what);
	return error__set(err, -EINVAL,
			  "%s: a cachegrind profile has no calls or call stacks, so it cannot give "
			  "%s. It has the self costs of functions and of lines (-s srcline); for "
			  "inclusive costs, use valgrind --tool=callgrind",
			  profile->path, what);
}

int profile__need_inclusive(const struct profile *profile, const struct sort_order *order,
			    struct error *err)
{
	if (!profile->has_call_graph)
		return profile__need_stacks(profile, "inclusive costs", err);
	if (sort_order__has(order, NAME_SYMBOL) && !sort_order__has(order, NAME_SRCLINE) &&
	    !sort_order__has(order, NAME_SRCFILE))
		return 0;
	return error__set(err, -EINVAL,
			  "%s: a callgrind profile has calls but no call stacks, so only functions "
			  "have inclusive costs. Sort by symbol and not by srcline or srcfile, or "
			  "leave out --children",
			  profile->path);
}
