// SPDX-License-Identifier: GPL-2.0
#include "match/code/code-change.h"

#include "match/code/fingerprinter.h"

/* The sampled code of a function on one side: itself, its clones and its cold part. */
struct function_parts {
	struct function_part {
		const struct profile *profile;
		const struct function *function;
	} * items;
	size_t len, capacity;
};

static void function_parts__exit(struct function_parts *parts)
{
	vector__exit(parts);
}

static int named_function__cmp(const void *left, const void *right, void *unused)
{
	const struct named_function *a = left, *b = right;

	return compare(a->name, b->name) ?: compare(a->input, b->input);
}

static void names__list_functions(struct names *names)
{
	vector__for_each(&names->profiles, ids)
		for (uint32_t i = 0; ids->functions && i < ids->profile->functions.len; i++)
			if (ids->profile->functions.items[i].key.start != INLINED_START)
				vector__push(&names->functions,
					     { ids->functions[i], ids - names->profiles.items, i });
	vector__sort(&names->functions, named_function__cmp, NULL);
}

static struct function_parts names__parts(const struct names *names, uint32_t symbol, uint32_t dso,
					  unsigned int side)
{
	struct function_parts parts = { 0 };

	for (size_t end = vector__count_up_to(&names->functions, name, symbol);
	     end && names->functions.items[end - 1].name == symbol; end--) {
		const struct named_function *named = &names->functions.items[end - 1];
		const struct profile_names *ids = &names->profiles.items[named->input];
		const struct function *function = &ids->profile->functions.items[named->function];

		if (ids->side == side && (dso == ANY_DSO || ids->dsos[function->key.dso] == dso))
			vector__push(&parts, { ids->profile, function });
	}
	return parts;
}

static const char *function_part__name(const struct function_part *part)
{
	return profile__string(part->profile, part->function->key.name);
}

static bool are_one_function_of_one_build(const struct function_part *a,
					  const struct function_part *b)
{
	const struct build_id *id = &a->profile->dsos.items[a->function->key.dso].build_id;

	return id->size &&
	       build_id__equal(id, &b->profile->dsos.items[b->function->key.dso].build_id) &&
	       !strcmp(function_part__name(a), function_part__name(b));
}

static enum code_change names__compare_parts(struct names *names, const struct function_part *a,
					     const struct function_part *b)
{
	if (are_one_function_of_one_build(a, b))
		return CODE_SAME;
	if (!strstr(function_part__name(a), ".cold") != !strstr(function_part__name(b), ".cold"))
		return CODE_UNKNOWN;

	struct function_code old =
		fingerprinter__code(names->fingerprinter, a->profile, a->function);
	struct function_code new =
		fingerprinter__code(names->fingerprinter, b->profile, b->function);

	if (!old.hash || !new.hash)
		return CODE_UNKNOWN;
	if (old.hash != new.hash)
		return CODE_CHANGED;
	/* If only one build is stripped, the names of what they call cannot be compared. */
	if (old.calls_unnamed != new.calls_unnamed)
		return CODE_UNKNOWN;
	return old.callees == new.callees ? CODE_SAME : CODE_CHANGED;
}

/* Changed if a part of @own differs from all of @others that it can be compared with. */
static enum code_change names__find_parts(struct names *names, const struct function_parts *own,
					  const struct function_parts *others)
{
	enum code_change all = CODE_UNKNOWN;

	vector__for_each(own, part) {
		enum code_change change = CODE_UNKNOWN;

		for (size_t i = 0; change != CODE_SAME && i < others->len; i++)
			change = names__compare_parts(names, part, &others->items[i]) ?: change;
		if (change == CODE_CHANGED)
			return change;
		all = change ?: all;
	}
	return all;
}

enum code_change names__code_change(struct names *names, uint32_t symbol, uint32_t dso,
				    unsigned int side)
{
	if (starts_with(names__get(names, symbol)->text, "[unknown]"))
		return CODE_UNKNOWN;
	if (!names->functions.len)
		names__list_functions(names);

	CLEANUP(function_parts__exit)
	struct function_parts old = names__parts(names, symbol, dso, 0);
	CLEANUP(function_parts__exit)
	struct function_parts new = names__parts(names, symbol, dso, side);
	enum code_change change = names__find_parts(names, &old, &new);

	/* A clone that has samples on one side only is no change. */
	return change == CODE_CHANGED ? names__find_parts(names, &new, &old) : change;
}
