// SPDX-License-Identifier: GPL-2.0
#include "findings/arc-moves.h"

/* Two sums of the same costs may differ by this factor, since they are rounded. */
#define ROUNDING 1.000001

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

/* Whether they gained at least half of what the own code of @function costs on @side. */
static bool callers__explain(const struct callers *callers, const struct call_costs *calls,
			     uint32_t function, int side)
{
	double gained = 0;

	vector__for_each(&callers->all, caller)
		gained += call_costs__gain(calls, caller->key, side);
	return gained >= call_costs__self(calls, function, side) / 2;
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

/* A call that has no arc was made by one of the functions that call themselves. */
static void callers__add_recursive(struct callers *callers, const struct arcs *arcs,
				   const struct call_costs *calls, int side)
{
	vector__for_each(&calls->all, call) {
		const struct arc_node *node = &arcs->nodes[call->key.function];

		if (call->key.caller == ANY_CALLER && node->own[side] > ROUNDING * call->self[side])
			hashmap__findnew(&callers->all, &call->key.function);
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
		if (node->inclusive[side] > ROUNDING * node->incoming[side] &&
 !callers__explain(&callers, calls, move->function, side))
			callers__add_recursive(&callers, arcs, calls, side);
	}
	vector__for_each(&callers.all, caller) {
		double gain = call_costs__gain(calls, caller->key, side);

		if (gain)
			vector__push(&move->hosts, { caller->key, gain });
	}
	hashmap__exit(&callers.all);
}
