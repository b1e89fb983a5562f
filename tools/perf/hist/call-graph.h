/* SPDX-License-Identifier: GPL-2.0 */
/* The inclusive costs of a profile that has calls and no stacks. */
#pragma once

#include "hist/locator.h"

struct call_arc {
	uint32_t caller;
	uint32_t callee; /* NO_ENTRY for the caller's own cost, or if it is filtered. */
	uint64_t period;
};

struct graph_node {
	uint64_t inclusive;
	uint32_t first_arc, end_arc;
	uint32_t next_arc, order, lowest; /* For the search for cycles. */
	uint32_t component; /* From 1. Entries that call each other share it. */
};

/* The calls of one event between the entries of its hists. All zeros is empty. */
struct call_graph {
	VECTOR(struct call_arc) arcs;
	VECTOR(struct graph_node) nodes; /* By entry. */
	uint64_t outflow; /* The cost of the arcs that lead to no entry. */
	bool is_capped; /* Recursion left some inclusive cost unknown, so it has an upper bound. */
};

void call_graph__add(struct call_graph *graph, struct locator *locator, struct hists *hists,
		     const struct profile_call *call);
/* Fills in the nodes, once all calls are added. */
void call_graph__sum(struct call_graph *graph, size_t nr_entries);
void call_graph__exit(struct call_graph *graph);
