// SPDX-License-Identifier: GPL-2.0
#include "findings/reroutes.h"

#include <math.h>

#include "stats/judge.h"

/* How many calls below a part a rerouted one may lie. */
enum { MAX_STEPS = 4 };

static bool part__is_call_of_one_side(const struct part *part)
{
	const struct change *change = &part->change;

	return part->key.callee < PART_ALL &&
	       fmin(change->old, change->new) <= NOTABLE * fmax(change->old, change->new);
}

static struct cost cost__without(const struct cost *whole, const struct cost *part)
{
	return (struct cost){ whole->samples - part->samples, whole->period - part->period,
			      fmax(whole->squares - part->squares, 0) };
}

/* The change in what the callee of @call costs when other functions call it. */
static struct change parts__judge_other_calls(const struct parts *all, const struct part *call)
{
	const struct contrast *contrast = all->paths->contrast;
	const struct part *callee = parts__find(all, call->key.callee, PART_ALL);
	size_t nr_runs = contrast->runs.len;
	AUTO_FREE struct cost *costs = xcalloc(nr_runs, sizeof(*costs));

	if (callee) {
		for (size_t run = 0; run < nr_runs; run++)
			costs[run] = cost__without(&callee->costs[run], &call->costs[run]);
	} else {
		/* A library function has no part for its whole cost, but a path ends in it. */
		vector__for_each(&all->all, other)
			if (other != call && other->key.callee == call->key.callee)
				for (size_t run = 0; run < nr_runs; run++)
					cost__add(&costs[run], &other->costs[run]);
	}
	return noise__judge(contrast->noise, (struct sparse_costs){ costs, .len = nr_runs });
}

/* They must have changed clearly, or the noise of a costly callee could hide any small new call. */
static bool parts__do_others_make_up(const struct parts *all, const struct part *call)
{
	struct change others = parts__judge_other_calls(all, call);

	return others.least_growth * others.most_growth > 0 &&
	       change__difference(&others) / change__difference(&call->change) <= -MOST;
}

/* The share of a part's difference that only got another caller. */
static double parts__rerouted(const struct parts *all, const struct part *part, int nr_steps)
{
	double share = 0;

	if (!nr_steps || part->key.callee == PART_SELF)
		return 0;
	if (part__is_call_of_one_side(part) && parts__do_others_make_up(all, part))
		return 1;
	if (part->key.callee != PART_ALL) {
		const struct part *callee = parts__find(all, part->key.callee, PART_ALL);

		return part__share(callee, part) > 0 ? parts__rerouted(all, callee, nr_steps - 1) :
						       0;
	}
	vector__for_each(&all->all, call)
		if (call->key.function == part->key.function && call->key.callee < PART_ALL &&
		    part__share(call, part) >= NOTABLE)
			share += part__share(call, part) * parts__rerouted(all, call, nr_steps);
	return share;
}

/*
 * A finding may take away the old route of some work and leave the new one. Then the callers of
 * both seem to have grown, though among all paths they have not.
 */
bool parts__is_rerouted(const struct parts *all, const struct part *part)
{
	const struct part *among_all = parts__find(all, part->key.function, part->key.callee);

	return part__share(among_all, part) < 0.5 ||
	       parts__rerouted(all, among_all, MAX_STEPS) >= 0.5;
}

const struct part *parts__find_opposite(const struct parts *all, const struct part_key *key)
{
	const struct part *call = parts__find(all, key->function, key->callee), *opposite = NULL;

	if (!part__is_call_of_one_side(call))
		return NULL;
	vector__for_each(&all->all, other)
		if (other->key.function == key->function && other->key.callee < PART_ALL &&
		    part__is_clear(other) &&
		    part__share(other, call) < fmin(part__share(opposite, call), -0.5))
			opposite = other;
	return opposite;
}
