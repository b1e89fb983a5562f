// SPDX-License-Identifier: GPL-2.0
#include "findings/arcs.h"

bool paths__have_call(const struct paths *paths, uint32_t run, const struct profile_call *call)
{
	const struct result_input *input =
		&paths->result->inputs.items[paths->contrast->runs.items[run].input];

	return input->hists[call->key.event] == &paths->table->hists[input->side];
}

static void arcs__add(struct arcs *arcs, struct arc_key key, int side)
{
	size_t nr_known = arcs->all.len;
	struct arc *arc = hashmap__findnew(&arcs->all, &key);

	arc->is_on[side] = true;
	if (arcs->all.len == nr_known)
		return;
	arc->next = arcs->nodes[key.callee].first;
	arcs->nodes[key.callee].first = arcs->all.len;
}

static void arcs__add_run(struct arcs *arcs, const struct paths *paths, uint32_t run)
{
	const struct contrast *contrast = paths->contrast;
	const struct profile_names *ids =
		&paths->result->names->profiles.items[contrast->runs.items[run].input];
	int side = run >= contrast->noise->design.nr_runs[OLD];
	double divisor = contrast->divisors[run] * (double)contrast->noise->design.nr_runs[side];

	vector__for_each(&ids->profile->calls, call) {
		uint32_t caller = ids->frames[call->key.caller];
		double cost = (double)call->period / divisor;

		if (!paths__have_call(paths, run, call))
			continue;
		arcs->nodes[caller].inclusive[side] += cost;
		if (call->key.callee == NO_CALLEE) {
			arcs->nodes[caller].own[side] += cost;
			continue;
		}
		arcs->nodes[ids->frames[call->key.callee]].incoming[side] += cost;
		arcs__add(arcs, (struct arc_key){ caller, ids->frames[call->key.callee] }, side);
	}
}

struct arcs arcs__collect(const struct paths *paths)
{
	struct arcs arcs = { 0 };

	vector__for_each(&paths->contrast->runs, own)
		if (!own->run->profile->has_call_graph)
			return arcs;
	arcs.nodes = xcalloc(paths->result->names->all.len, sizeof(*arcs.nodes));
	for (uint32_t run = 0; run < paths->contrast->runs.len; run++)
		arcs__add_run(&arcs, paths, run);
	return arcs;
}

void arcs__exit(struct arcs *arcs)
{
	hashmap__exit(&arcs->all);
	free(arcs->nodes);
}
