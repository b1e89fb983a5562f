/* SPDX-License-Identifier: GPL-2.0 */
/* The inclusive costs of a profile that has calls and no stacks. */
#pragma once

#include "hist/locator.h"

struct call_arc {
	uint32_t caller, callee; /* Nodes. The callee may be NO_CALLEE. */
	uint64_t period;
};

struct graph_node {
	uint64_t inclusive;
	uint64_t inflow; /* What its calls from other components cost. */
	uint32_t first_arc, end_arc;
	uint32_t next_arc, order, lowest; /* For the search for cycles. */
	uint32_t component; /* From 1. Entries that call each other share it. */
};

/* The calls of one event between the entries of its hists. All zeros is empty. */
struct call_graph {
	VECTOR(struct call_arc) arcs;
	/* First one for each frame, which is used if the frame has no entry; then one per entry. */
	VECTOR(struct graph_node) nodes;
	uint32_t nr_frames;
	uint64_t outflow; /* The cost of the arcs from an entry that lead to no entry. */
	bool has_cycles; /* Some entries call each other. */
	bool is_capped; /* The arcs of one of those did count some cost twice. */
};

void call_graph__add(struct call_graph *graph, struct locator *locator, struct hists *hists,
		     const struct profile_call *call);
/* Fills in the nodes, once all calls are added. */
void call_graph__sum(struct call_graph *graph, size_t nr_entries);
void call_graph__exit(struct call_graph *graph);

static inline uint64_t call_graph__inclusive(const struct call_graph *graph, uint32_t entry)
{
	return graph->nodes.items[graph->nr_frames + entry].inclusive;
}
