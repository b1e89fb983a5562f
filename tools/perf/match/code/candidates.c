// SPDX-License-Identifier: GPL-2.0
#include "match/code/candidates.h"

#include "symbol/rules.h"

/* Short functions are alike by chance, and more so if they may call different things. */
enum { MIN_INSTRUCTIONS = 8, MIN_INSTRUCTIONS_WITH_OTHER_CALLEES = 24 };

typedef int candidate_order(const void *left, const void *right, void *unused);
typedef void group_handler(struct candidates *group, struct fingerprinter *fingerprinter);
typedef bool pair_test(const struct candidates *group, const struct candidate *old,
		       const struct candidate *new);

static int candidate__cmp_stem(const void *left, const void *right, void *unused)
{
	const struct candidate *a = *(struct candidate *const *)left;
	const struct candidate *b = *(struct candidate *const *)right;

	return compare(a->key.dso, b->key.dso) ?: compare(a->stem, b->stem);
}

static int candidate__cmp_size(const void *left, const void *right, void *unused)
{
	const struct candidate *a = *(struct candidate *const *)left;
	const struct candidate *b = *(struct candidate *const *)right;

	return compare(a->key.dso, b->key.dso) ?: compare(a->function->size, b->function->size);
}

static int candidate__cmp_code(const void *left, const void *right, void *unused)
{
	const struct candidate *a = *(struct candidate *const *)left;
	const struct candidate *b = *(struct candidate *const *)right;

	return compare(a->code.hash, b->code.hash);
}

/* Hands on each group of candidates that are equal in @order, if both sides have a free one. */
static void candidates__for_each_group(struct candidates *all, candidate_order *order,
				       group_handler *handle, struct fingerprinter *fingerprinter)
{
	vector__sort(all, order, NULL);
	for (size_t at = 0; at < all->len;) {
		struct candidates group = { .items = all->items + at };
		bool has_free[2] = { 0 };

		for (; at < all->len && !order(group.items, all->items + at, NULL); at++) {
			has_free[all->items[at]->key.side > 0] |= !all->items[at]->partner;
			group.len++;
		}
		if (has_free[0] && has_free[1])
			handle(&group, fingerprinter);
	}
}

static void candidate__join(struct candidate *a, struct candidate *b, enum reason reason)
{
	a->partner = b;
	b->partner = a;
	a->reason = b->reason = a->key.name == b->key.name && !a->key.start ? 0 : 1U << reason;
}

/* Counts the free candidates on the other side that pass @test with @own. @last is one of them. */
static size_t candidates__count_matches(const struct candidates *group, const struct candidate *own,
					pair_test *test, size_t *last)
{
	size_t count = 0;

	for (size_t i = 0; i < group->len; i++) {
		const struct candidate *other = group->items[i];

		if (!other->partner && other->key.side != own->key.side &&
		    (own->key.side ? test(group, other, own) : test(group, own, other))) {
			*last = i;
			count++;
		}
	}
	return count;
}

/* Pairs those that pass @test with each other and with no third. */
static void candidates__pair_if(struct candidates *group, pair_test *test, enum reason reason)
{
	for (size_t i = 0; i < group->len; i++) {
		struct candidate *old = group->items[i];
		size_t match = 0, back = 0;

		if (!old->partner && !old->key.side &&
		    candidates__count_matches(group, old, test, &match) == 1 &&
		    candidates__count_matches(group, group->items[match], test, &back) == 1)
			candidate__join(old, group->items[match], reason);
	}
}

static bool are_equal_siblings(const struct candidates *group, const struct candidate *old,
			       const struct candidate *new)
{
	return old->code.hash && old->code.hash == new->code.hash && !old->kin.has_twin_sibling &&
	       !new->kin.has_twin_sibling;
}

/* The paired siblings on either side of a function, and how far away they are. */
struct sibling_gap {
	const struct candidate *before, *after;
	int64_t from_start, to_end;
};

static struct sibling_gap candidates__gap_of(const struct candidates *group,
					     const struct candidate *own)
{
	struct sibling_gap gap = { .from_start = own->kin.rank,
				   .to_end = (int64_t)own->kin.nr_siblings + 1 - own->kin.rank };

	vector__for_each(group, other) {
		int64_t distance = (int64_t)(*other)->kin.rank - own->kin.rank;
		const struct candidate *old = own->key.side ? (*other)->partner : *other;

		if (!(*other)->partner || (*other)->key.side != own->key.side)
			continue;
		if (distance < 0 && -distance < gap.from_start) {
			gap.before = old;
			gap.from_start = -distance;
		} else if (distance > 0 && distance < gap.to_end) {
			gap.after = old;
			gap.to_end = distance;
		}
	}
	return gap;
}

/* Order is sure only if no sibling came or went between the same two neighbours. */
static bool are_in_same_order(const struct candidates *group, const struct candidate *old,
			      const struct candidate *new)
{
	if (!old->kin.rank || !new->kin.rank)
		return false;

	struct sibling_gap a = candidates__gap_of(group, old), b = candidates__gap_of(group, new);

	return a.before == b.before && a.after == b.after && a.from_start == b.from_start &&
	       a.to_end == b.to_end;
}

/* Clang numbers lambdas by file, so two of one name may have the same place in the order. */
static bool are_unmoved(const struct candidates *group, const struct candidate *old,
			const struct candidate *new)
{
	return (old->key.name == new->key.name) && are_in_same_order(group, old, new);
}

/* Where an input has no code, the name is all there is to go by. */
static bool have_only_same_name(const struct candidates *group, const struct candidate *old,
				const struct candidate *new)
{
	return (!old->kin.rank || !new->kin.rank) && old->key.name == new->key.name;
}

static bool have_only_same_stem(const struct candidates *group, const struct candidate *old,
				const struct candidate *new)
{
	return (!old->kin.rank || !new->kin.rank) && old->is_stamped && group->len == 2;
}

static void pair_siblings(struct candidates *group, struct fingerprinter *fingerprinter)
{
	enum { MAX_REORDERED = 256 }; /* Pairing by order takes cubic time. */

	if (!group->items[0]->stem)
		return;
	vector__for_each(group, own) {
		(*own)->code =
			fingerprinter__code(fingerprinter, (*own)->profile, (*own)->function);
		(*own)->kin = fingerprinter__kin(fingerprinter, (*own)->profile, (*own)->function);
	}
	candidates__pair_if(group, are_equal_siblings, BY_CODE);
	candidates__pair_if(group, are_unmoved, BY_HASH);
	if (group->len <= MAX_REORDERED)
		candidates__pair_if(group, are_in_same_order, BY_HASH);
	candidates__pair_if(group, have_only_same_name, BY_HASH);
	candidates__pair_if(group, have_only_same_stem, BY_HASH);
}

static void pair_if_unique(struct candidates *group, struct fingerprinter *fingerprinter)
{
	struct candidate *a = group->items[0], *b = group->items[1];
	uint32_t least = a->code.callees == b->code.callees ? MIN_INSTRUCTIONS :
							      MIN_INSTRUCTIONS_WITH_OTHER_CALLEES;

	if (group->len == 2 && a->code.nr_instructions >= least &&
	    !fingerprinter__kin(fingerprinter, a->profile, a->function).has_twin &&
	    !fingerprinter__kin(fingerprinter, b->profile, b->function).has_twin)
		candidate__join(a, b, BY_CODE);
}

/* Whether the binary of @other has @own too, with its name and size, and only no samples in it. */
static bool candidate__is_only_unsampled(const struct candidate *own, const struct candidate *other,
					 struct fingerprinter *fingerprinter)
{
	return !own->stem && own->function->key.name &&
	       fingerprinter__has_beside(fingerprinter, other->profile, other->function,
					 profile__string(own->profile, own->function->key.name));
}

static void pair_equal_code(struct candidates *group, struct fingerprinter *fingerprinter)
{
	vector__for_each(group, own)
		(*own)->code =
			fingerprinter__code(fingerprinter, (*own)->profile, (*own)->function);
	candidates__for_each_group(group, candidate__cmp_code, pair_if_unique, fingerprinter);
}

/* In a large program, most functions that only one side has are rare ones, and were not renamed. */
static void pair_equal_size(struct candidates *group, struct fingerprinter *fingerprinter)
{
	struct candidates missing = { 0 };
	const struct candidate *of_side[2] = { group->items[0], group->items[0] };

	vector__for_each(group, own)
		of_side[(*own)->key.side > 0] = *own;
	vector__for_each(group, own)
		if (!candidate__is_only_unsampled(*own, of_side[!(*own)->key.side], fingerprinter))
			vector__push(&missing, *own);
	candidates__for_each_group(&missing, candidate__cmp_size, pair_equal_code, fingerprinter);
	vector__exit(&missing);
}

void candidates__pair(struct candidates *all, struct fingerprinter *fingerprinter)
{
	candidates__for_each_group(all, candidate__cmp_stem, pair_siblings, fingerprinter);
	/* The sizes are known already, and spare most functions from being decoded. */
	candidates__for_each_group(all, candidate__cmp_size, pair_equal_size, fingerprinter);
}
