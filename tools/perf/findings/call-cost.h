/* SPDX-License-Identifier: GPL-2.0 */
/* What the search for moves sums from the paths. */
#pragma once

#include "findings/moves.h"

/* The inclusive cost of the calls from one function to another. */
struct call_cost {
	struct call_cost_key {
		uint32_t caller, function; /* With ANY_CALLER, it is the function's whole cost. */
	} key;
	double sides[2], self[2]; /* In a run. */
	uint64_t samples;
	const struct path_cost *last; /* So that a recursion counts once. */
};

struct call_costs {
	HASHMAP(struct call_cost) all;
};
