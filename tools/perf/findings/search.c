// SPDX-License-Identifier: GPL-2.0
#include "findings/search.h"

#include <math.h>

#include "findings/reroutes.h"

/* Other callers count if they had this share of a function's old cost. */
#define OTHER_CALLERS 0.15
/* Beside a caller that is new or gone, they are flat if they changed by less than this factor. */
#define FLAT 1.5

/* A function's change is several changes if its parts together are this many times as strong. */
#define UNEVEN 1.5
/* A bound on the descent, since functions may call each other in a circle. */
enum { MAX_SPLITS = 16 };

struct finding_search {
	struct paths *paths;
	struct parts parts; /* Of the paths that are not explained yet. */
	const struct parts *all;
	const struct part *strongest;
	struct parts within; /* Of the paths of the strongest part. */
};

static double x_log_ratio(double x, double y)
{
	return x > 0 ? x * log(x / y) : 0;
}

/*
 * The G statistic of the two costs. Of two parts with one difference, it favours the smaller, in
 * which the change is less diluted by code that did not change.
 */
static double part__strength(const struct part *part)
{
	double old = part->change.old, new = part->change.new, mean = (old + new) / 2;

	return x_log_ratio(old, mean) + x_log_ratio(new, mean);
}

static bool part__is_library_call(const struct part *part)
{
	return part->key.callee < PART_ALL && part->key.callee & FOREIGN;
}

/* Whether it would be clear if it were the only part that is tested. */
static bool part__is_clear_alone(const struct part *part)
{
	return part && (part__is_clear(part) || part->change.low * part->change.high > 0);
}

static const struct part *finding_search__inside(const struct finding_search *search,
						 const struct part *part)
{
	return parts__find(&search->within, part->key.function, part->key.callee);
}

/* Whether it holds most of the strongest part's change, and has changed in that direction itself.
 */
static bool finding_search__is_on_chain(const struct finding_search *search,
					const struct part *part)
{
	return part__is_clear(part) && part__share(part, search->strongest) > 0 &&
	       part__share(finding_search__inside(search, part), search->strongest) >= MOST;
}

/* Whether the part has much cost outside the strongest one, which changed far less. */
static bool finding_search__is_flat_elsewhere(const struct finding_search *search,
					      const struct part *part)
{
	const struct change *all = &part->change,
			    *inside = &finding_search__inside(search, part)->change;
	double old = all->old - inside->old, new = all->new - inside->new;

	if (old < OTHER_CALLERS * all->old || old <= 0)
		return false;
	/* A new caller has no ratio to compare with, and may be an old one under another name. */
	if (!inside->old || !inside->new)
		return fmax(old, new) < FLAT * fmin(old, new);
	return log(fmax(new, 0) / old) / log(inside->new / inside->old) < 1.0 / 3;
}

static double finding_search__depth(const struct finding_search *search, const struct part *part)
{
	return finding_search__inside(search, part)->depth;
}

static enum code_change finding_search__code(const struct finding_search *search,
					     const struct part *part)
{
	const struct paths *paths = search->paths;
	uint32_t symbol = part->key.function & ~FOREIGN;

	return names__code_change(paths->result->names, symbol, paths->dsos[symbol],
				  paths->contrast->side);
}

static const struct part *finding_search__deepest(const struct finding_search *search)
{
	const struct part *deepest = search->strongest;

	vector__for_each(&search->parts.all, part)
		if (finding_search__is_on_chain(search, part) &&
		    finding_search__depth(search, part) < finding_search__depth(search, deepest) &&
		    !finding_search__is_flat_elsewhere(search, part))
			deepest = part;
	return deepest;
}

/*
 * If what @whole calls changed very unevenly, as when two functions under main() got slower for
 * reasons of their own, returns the strongest of its calls or its own code. Otherwise NULL.
 */
static const struct part *finding_search__split(const struct finding_search *search,
						const struct part *whole)
{
	const struct part *strongest = NULL;
	double sum = 0;

	vector__for_each(&search->parts.all, part) {
		if (whole->key.callee != PART_ALL || part->key.function != whole->key.function ||
		    part == whole || !part__is_clear(part))
			continue;
		sum += part__strength(part);
		if (!strongest || part__strength(part) > part__strength(strongest))
			strongest = part;
	}
	return sum > UNEVEN * part__strength(whole) ? strongest : NULL;
}

static const struct part *finding_search__descend(struct finding_search *search, double least)
{
	for (int i = 0;; i++) {
		search->within = parts__sum(search->paths, &search->strongest->key, least);
		parts__judge(&search->within);

		const struct part *deepest = finding_search__deepest(search);
		const struct part *piece = finding_search__split(search, deepest);

		if (!piece || i == MAX_SPLITS)
			return deepest;
		parts__exit(&search->within);
		search->strongest = piece;
	}
}

/* A function that has samples on one side only cannot be compared. It may well be an old helper. */
static bool finding_search__may_be_unedited(const struct finding_search *search,
					    const struct part *part)
{
	enum code_change code = finding_search__code(search, part);

	if (code != CODE_UNKNOWN)
		return code == CODE_SAME;
	return !part->change.old || !part->change.new;
}

/*
 * If the code of @part is the same in both builds, the cause is rather in the nearest function of
 * the chain whose code is not. A caller must be mostly this change. That leaves out main(), which
 * is above everything and changes with any constant.
 */
static const struct part *finding_search__prefer_edited(const struct finding_search *search,
							const struct part *part)
{
	const struct names *names = search->paths->result->names;
	const struct part *edited = NULL;

	if (!finding_search__may_be_unedited(search, part))
		return part;
	vector__for_each(&search->parts.all, other) {
		if (!finding_search__is_on_chain(search, other) ||
		    (edited &&
		     finding_search__depth(search, other) >= finding_search__depth(search, edited)))
			continue;
		if (finding_search__depth(search, other) > finding_search__depth(search, part) &&
		    (part__strength(other) < part__strength(search->strongest) / 2 ||
		     !strcmp(names__get(names, other->key.function & ~FOREIGN)->text, "main")))
			continue;
		if (finding_search__code(search, other) == CODE_CHANGED)
			edited = other;
	}
	return edited ?: part;
}

/* Whether another call of its function, or the function's own code, changed in the same direction.
 */
static bool finding_search__has_sibling(const struct finding_search *search,
					const struct part *part)
{
	vector__for_each(&search->parts.all, other)
		if (other != part && other->key.function == part->key.function &&
		    other->key.callee != PART_ALL && part__is_clear(other) &&
		    part__share(other, part) > 0)
			return true;
	return false;
}

/*
 * Whether @part is one of several library calls of its function that changed together. Once it is
 * clear itself, the few parts beside it need not allow for the number of all parts.
 */
static bool finding_search__has_library_sibling(const struct finding_search *search,
						const struct part *part)
{
	if (!part__is_library_call(part))
		return false;
	vector__for_each(&search->parts.all, other)
		if (other != part && other->key.function == part->key.function &&
		    part__is_library_call(other) && part__is_clear_alone(other) &&
		    part__share(other, part) >= NOTABLE)
			return true;
	return false;
}

/*
 * A finding speaks of its whole function, unless that would bury the change in unchanged cost. One
 * edit often adds several calls, such as malloc() and free(), and these are one finding in any
 * case.
 */
static const struct part *finding_search__widen(const struct finding_search *search,
						const struct part *part)
{
	const struct part *whole = parts__find(&search->parts, part->key.function, PART_ALL);
	double enough = part->key.callee == PART_SELF ? 1.25 : 0.5;

	if (part__is_clear(whole) && part__share(whole, part) >= MOST &&
	    (part__strength(whole) >= enough * part__strength(part) ||
	     finding_search__has_sibling(search, part)))
		return whole;
	if (part__is_clear_alone(whole) && part__share(whole, part) >= 1 &&
	    finding_search__has_library_sibling(search, part))
		return whole;
	return part;
}

static void finding__list_callees(struct finding *finding, const struct parts *parts,
				  const struct part *part)
{
	double shares[MAX_DETAILS + 1];

	vector__for_each(&parts->all, call) {
		double share = part__share(call, part);
		size_t at = finding->nr_callees;

		if (call->key.function != part->key.function || call->key.callee >= PART_ALL ||
		    share < NOTABLE || (part->key.callee != PART_ALL && call != part))
			continue;
		for (; at && shares[at - 1] < share; at--) {
			shares[at] = shares[at - 1];
			if (at < MAX_DETAILS)
				finding->callees[at] = finding->callees[at - 1];
		}
		shares[at] = share;
		if (at < MAX_DETAILS)
			finding->callees[at] = call->key.callee & ~FOREIGN;
		finding->nr_callees = min(finding->nr_callees + 1, (size_t)MAX_DETAILS);
	}
}

static struct finding finding_search__describe(const struct finding_search *search,
					       const struct part *part)
{
	uint32_t symbol = part->key.function & ~FOREIGN;
	const struct part *self = parts__find(&search->parts, part->key.function, PART_SELF);
	double own = part->key.callee >= PART_ALL ? fmin(fmax(part__share(self, part), 0), 1) : 0;
	struct finding finding = {
		.kind = own >= 0.5 ? FINDING_SELF : FINDING_CALLEES,
		.table = search->paths->table,
		.symbol = symbol,
		.dso = search->paths->dsos[symbol],
		.only_callee =
			part->key.callee < PART_ALL ? part->key.callee & ~FOREIGN : NO_SYMBOL,
		.change = part->change,
		.code = finding_search__code(search, part),
		.has_callers = search->paths->result->has_stacks,
		.is_foreign = part->key.function & FOREIGN,
		.share = fmax(own, 1 - own),
	};

	finding__list_callees(&finding, &search->parts, part);

	const struct part *callee =
		finding.nr_callees ? parts__find(&search->parts, finding.callees[0], PART_ALL) :
				     NULL;

	finding.others_are_flat = callee && finding_search__inside(search, callee) &&
				  finding_search__is_flat_elsewhere(search, callee);

	const struct part *opposite = parts__find_opposite(search->all, &part->key);

	if (opposite)
		finding.opposite = (struct opposite_call){ opposite->key.callee & ~FOREIGN,
							   change__difference(&opposite->change) };
	return finding;
}

bool paths__next_finding(struct paths *paths, double least, struct parts *all,
			 struct finding *finding, struct part_key *key)
{
	struct finding_search search = { paths, parts__sum(paths, NULL, least), .all = all };
	bool is_first = !all->paths;

	parts__judge(&search.parts);
	if (is_first)
		*all = search.parts;
	vector__for_each(&search.parts.all, part)
		if (part__is_clear(part) && fabs(change__difference(&part->change)) >= least &&
		    (!search.strongest ||
		     part__strength(part) > part__strength(search.strongest)) &&
		    !parts__is_rerouted(all, part))
			search.strongest = part;
	if (search.strongest) {
		const struct part *part = finding_search__descend(&search, least);

		part = finding_search__widen(&search, finding_search__prefer_edited(&search, part));
		*finding = finding_search__describe(&search, part);
		*key = part->key;
		vector__for_each(&paths->costs, own)
			own->is_explained |= part_key__holds(key, path_cost__path(own));
	}
	parts__exit(&search.within);
	if (!is_first)
		parts__exit(&search.parts);
	return search.strongest;
}
