// SPDX-License-Identifier: GPL-2.0
#include "findings/arc-moves.h"

#include <math.h>

/* Two sums of the same costs may differ by this factor, since they are rounded. */
#define ROUNDING 1.000001
enum { MAX_GUESSES = 4 };

struct callers {
	HASHMAP(struct { uint32_t key; }) all;
};

static double call_costs__self(const struct call_costs *calls, uint32_t function, int side)
{
	const struct call_cost *whole =
		hashmap__find(&calls->all, &((struct call_cost_key){ ANY_CALLER, function }));

	return whole ? whole->self[side] : 0;
}

/* How much more the own code of @caller costs on the other side than on @side; else 0. */
static double call_costs__gain(const struct call_costs *calls, uint32_t caller, int side)
{
	double own = call_costs__self(calls, caller, side);

	return own ? max(call_costs__self(calls, caller, !side) - own, 0.0) : 0;
}

/* A caller that only @side has may have been inlined as well, so its callers count too. */
static void callers__add_outer(struct callers *callers, const struct arcs *arcs, int side)
{
	for (size_t i = 0; i < callers->all.len; i++) {
		uint32_t function = callers->all.items[i].key;

		if (arcs->nodes[function].inclusive[!side])
			continue;
		arcs__for_each_caller(arcs, function, arc)
			hashmap__findnew(&callers->all, &arc->key.caller);
	}
}

/*
 * A call that has no arc was made by a function that calls itself. Of those that are no @callers
 * yet, this is the one whose gain is nearest to the cost that is @missing, or NO_SYMBOL.
 */
static uint32_t callers__guess_next(const struct callers *callers, const struct arcs *arcs,
				    const struct call_costs *calls, int side, double missing)
{
	uint32_t nearest = NO_SYMBOL;
	double least = INFINITY;

	vector__for_each(&calls->all, call) {
		uint32_t function = call->key.function;
		double gain = call->self[!side] - call->self[side];

		if (call->key.caller != ANY_CALLER || gain <= 0 || fabs(gain - missing) >= least ||
		    arcs->nodes[function].own[side] <= ROUNDING * call->self[side] ||
		    hashmap__find(&callers->all, &function))
			continue;
		nearest = function;
		least = fabs(gain - missing);
	}
	return nearest;
}

/* Adds recursive functions until the callers have gained half of the cost of @function. */
static void callers__add_recursive(struct callers *callers, const struct arcs *arcs,
				   const struct call_costs *calls, uint32_t function, int side)
{
	double size = call_costs__self(calls, function, side), missing = size;

	vector__for_each(&callers->all, caller)
		missing -= call_costs__gain(calls, caller->key, side);
	for (int i = 0; i < MAX_GUESSES && missing > size / 2; i++) {
		uint32_t next = callers__guess_next(callers, arcs, calls, side, missing);

		if (next == NO_SYMBOL)
			return;
		hashmap__findnew(&callers->all, &next);
		missing -= call_costs__gain(calls, next, side);
	}
}

void arcs__add_hosts(const struct arcs *arcs, const struct call_costs *calls, int side,
		     struct move *move)
{
	const struct arc_node *node = &arcs->nodes[move->function];
	struct callers callers = { 0 };

	arcs__for_each_caller(arcs, move->function, arc)
		if (!arc->is_on[!side])
			hashmap__findnew(&callers.all, &arc->key.caller);
	if (!node->inclusive[!side]) {
		callers__add_outer(&callers, arcs, side);
		if (node->inclusive[side] > ROUNDING * node->incoming[side])
			callers__add_recursive(&callers, arcs, calls, move->function, side);
	}
	vector__for_each(&callers.all, caller) {
		double gain = call_costs__gain(calls, caller->key, side);

		if (gain)
			vector__push(&move->hosts, { caller->key, gain });
	}
	hashmap__exit(&callers.all);
}
