// SPDX-License-Identifier: GPL-2.0
/*
 * An entry's inclusive cost is that of its arcs. If f calls g and g calls f, and the input does not
 * mark the inner call as nested, the arcs count some cost twice. No entry can cost more than all
 * that call each other do together, so that is its cap. Old versions of callgrind lose some
 * arcs, so an entry also costs at least what its callers say.
 */
#include "hist/call-graph.h"

#include "session/limits.h"

static void add_period(uint64_t *sum, uint64_t period)
{
	*sum = min(*sum + period, (uint64_t)MAX_TOTAL);
}

/* Filtered frames stay in the graph, so that a filter changes no entry's cost. */
static uint32_t call_graph__node(const struct call_graph *graph, struct locator *locator,
				 uint32_t frame)
{
	uint32_t entry = frame == NO_CALLEE ? NO_ENTRY : locator__entry(locator, frame);

	return entry == NO_ENTRY ? frame : graph->nr_frames + entry;
}

static bool call_graph__is_entry(const struct call_graph *graph, uint32_t node)
{
	return node != NO_CALLEE && node >= graph->nr_frames;
}

void call_graph__add(struct call_graph *graph, struct locator *locator, struct hists *hists,
		     const struct profile_call *call)
{
	struct sample_key site = { call->key.event, call->key.labels, .frame = call->key.caller };
	struct call_arc arc = { .period = call->period };

	if (!locator__enter(locator, hists, &site))
		return;
	graph->nr_frames = locator->names->profile->frames.len;
	arc.caller = call_graph__node(graph, locator, call->key.caller);
	arc.callee = call_graph__node(graph, locator, call->key.callee);
	if (call_graph__is_entry(graph, arc.caller) && !call_graph__is_entry(graph, arc.callee))
		add_period(&graph->outflow, arc.period);
	/* What a call within the entry costs is in the callee's own arcs. */
	if (arc.callee != arc.caller)
		vector__push(&graph->arcs, arc);
}

static int call_arc__cmp(const void *a, const void *b, void *unused)
{
	return compare(((const struct call_arc *)a)->caller, ((const struct call_arc *)b)->caller);
}

/* Tarjan's search for strongly connected components, with its recursion in `path`. */
struct cycle_search {
	struct call_graph *graph;
	VECTOR(uint32_t) path, open; /* `open` has the visited nodes that have no component yet. */
	uint32_t nr_visited;
};

static void cycle_search__enter(struct cycle_search *search, uint32_t index)
{
	struct graph_node *node = &search->graph->nodes.items[index];

	node->order = node->lowest = ++search->nr_visited;
	node->next_arc = node->first_arc;
	vector__push(&search->path, index);
	vector__push(&search->open, index);
}

static void cycle_search__leave(struct cycle_search *search)
{
	struct graph_node *nodes = search->graph->nodes.items;
	uint32_t index = search->path.items[--search->path.len];

	if (nodes[index].lowest != nodes[index].order) {
		struct graph_node *caller = &nodes[*vector__last(&search->path)];

		caller->lowest = min(caller->lowest, nodes[index].lowest);
		return;
	}
	while (!nodes[index].component)
		nodes[search->open.items[--search->open.len]].component = index + 1;
}

static void cycle_search__step(struct cycle_search *search)
{
	struct graph_node *nodes = search->graph->nodes.items;
	struct graph_node *node = &nodes[*vector__last(&search->path)];

	if (node->next_arc == node->end_arc) {
		cycle_search__leave(search);
		return;
	}

	uint32_t callee = search->graph->arcs.items[node->next_arc++].callee;

	if (callee == NO_CALLEE || nodes[callee].component)
		return;
	if (nodes[callee].order)
		node->lowest = min(node->lowest, nodes[callee].order);
	else
		cycle_search__enter(search, callee);
}

static void call_graph__find_components(struct call_graph *graph)
{
	struct cycle_search search = { .graph = graph };

	for (uint32_t i = 0; i < graph->nodes.len; i++) {
		if (!graph->nodes.items[i].order)
			cycle_search__enter(&search, i);
		while (search.path.len)
			cycle_search__step(&search);
	}
	vector__exit(&search.path);
	vector__exit(&search.open);
}

static void call_graph__bound_costs(struct call_graph *graph)
{
	AUTO_FREE uint64_t *caps = xcalloc(graph->nodes.len + 1, sizeof(*caps));
	struct graph_node *nodes = graph->nodes.items;

	vector__for_each(&graph->arcs, arc) {
		uint32_t component = nodes[arc->caller].component;

		if (arc->callee != NO_CALLEE && nodes[arc->callee].component == component) {
			graph->has_cycles |= call_graph__is_entry(graph, arc->caller);
			continue;
		}
		add_period(&caps[component], arc->period);
		if (arc->callee != NO_CALLEE)
			add_period(&nodes[arc->callee].inflow, arc->period);
	}
	vector__for_each(&graph->nodes, node) {
		uint64_t cap = caps[node->component];

		/* A slight excess may come from a lost arc, and is no sign of recursion. */
		graph->is_capped |= node->inclusive > cap + cap / 100;
		node->inclusive = min(node->inclusive, cap);
		node->inclusive = max(node->inclusive, node->inflow);
	}
}

void call_graph__sum(struct call_graph *graph, size_t nr_entries)
{
	graph->nodes.len = graph->nodes.capacity = graph->nr_frames + nr_entries;
	graph->nodes.items = xcalloc(graph->nodes.len, sizeof(*graph->nodes.items));
	vector__sort(&graph->arcs, call_arc__cmp, NULL);
	for (uint32_t i = 0; i < graph->arcs.len; i++) {
		struct graph_node *node = &graph->nodes.items[graph->arcs.items[i].caller];

		if (!node->end_arc)
			node->first_arc = i;
		node->end_arc = i + 1;
		add_period(&node->inclusive, graph->arcs.items[i].period);
	}
	call_graph__find_components(graph);
	call_graph__bound_costs(graph);
}

void call_graph__exit(struct call_graph *graph)
{
	vector__exit(&graph->arcs);
	vector__exit(&graph->nodes);
}
