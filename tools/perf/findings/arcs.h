/* SPDX-License-Identifier: GPL-2.0 */
/* Who calls whom on two sides, for inputs that have a call graph and no stacks. */
#pragma once

#include "findings/path-costs.h"

struct arc {
	struct arc_key {
		uint32_t caller, callee; /* Name ids. */
	} key;
	bool is_on[2];
	uint32_t next; /* The next arc to the same callee, as in `first`. */
};

struct arcs {
	HASHMAP(struct arc) all;
	struct arc_node {
		uint32_t first; /* The position of the first arc to it plus one, or 0. */
		/*
		 * In a run of each side. The calls that a function makes within a
		 * recursion have no arcs, so their cost is in `own` and not in `incoming`.
		 */
		double own[2], inclusive[2], incoming[2];
	} * nodes; /* By name id. NULL unless every run has a call graph. */
};

struct arcs arcs__collect(const struct paths *paths);
void arcs__exit(struct arcs *arcs);

static inline const struct arc *arcs__at(const struct arcs *arcs, uint32_t number)
{
	return number ? &arcs->all.items[number - 1] : NULL;
}

#define arcs__for_each_caller(arcs, callee, arc)                                       \
	for (const struct arc *arc = arcs__at(arcs, (arcs)->nodes[callee].first); arc; \
	     arc = arcs__at(arcs, arc->next))

/* Whether @call of the input of @run is in the event of the paths. */
bool paths__have_call(const struct paths *paths, uint32_t run, const struct profile_call *call);
