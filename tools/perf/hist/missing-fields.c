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
				"%s: it does not say which %s a sample belongs to, so that cannot be a %s",
				profile->path, key->name, sorted ? "sort key" : "filter");
	}
	for (size_t i = 0; i < resolved->len; i++)
		if (profile__serves(profile, resolved->keys[i]))
			resolved->keys[kept++] = resolved->keys[i];
	resolved->len = kept;
	return 0;
}
