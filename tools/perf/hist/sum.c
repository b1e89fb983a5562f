// SPDX-License-Identifier: GPL-2.0
#include "hist/sum.h"

#include <stdatomic.h>

#include "hist/call-graph.h"
#include "hist/chunk-sums.h"
#include "lib/parallel.h"

/*
 * The samples are cut into chunks of this many, whose sums are committed in order. So the order of
 * the entries, and that of the floating-point additions, is the same for any number of threads.
 */
enum { CHUNK_SIZE = 1 << 15 };

/* The part of @whole that has @period, or all of it if that is less. */
static struct cost cost__part(const struct cost *whole, uint64_t period)
{
	if (period >= whole->period)
		return *whole;

	long double scaled = (long double)whole->samples / whole->period * period;

	return (struct cost){ (uint64_t)(scaled + 0.5L) ?: period > 0, period,
			      whole->squares * (double)period / (double)whole->period };
}

static struct cost hists__latest_self(const struct hists *hists, uint32_t position)
{
	uint32_t number = hists->entries.items[position].latest[false];

	if (!number || hists->run_costs.items[number - 1].run != hists->runs.len - 1)
		return (struct cost){ 0 };
	return hists->run_costs.items[number - 1].cost;
}

/* Gives the latest run its inclusive costs, each between the entry's self cost and the total. */
static void hists__add_call_graph(struct hists *hists, struct call_graph *graph)
{
	struct hist_total *total = &vector__last(&hists->runs)->total;

	call_graph__sum(graph, hists->entries.len);
	/* Only valgrind, whose counts are not estimated, marks nested calls. */
	hists->has_upper_bounds |= graph->is_capped || (graph->has_cycles && hists->estimated);
	for (uint32_t i = 0; i < hists->entries.len; i++) {
		struct cost self = hists__latest_self(hists, i);
		struct cost cost = cost__part(&total->all, call_graph__inclusive(graph, i));

		if (self.period >= cost.period)
			cost = self;
		if (cost.period)
			hists__add(hists, i, true, &cost);
	}
	/* As with stacks, what an admitted entry calls is admitted too. */
	uint64_t admitted = min(graph->outflow, total->all.period);

	if (admitted > total->admitted.period) {
		struct cost called = cost__part(&total->all, admitted - total->admitted.period);

		cost__add(&total->admitted, &called);
		cost__add(&hists->total.admitted, &called);
	}
}

static void run_summing__add_calls(const struct run_summing *run)
{
	const struct profile *profile = run->names->profile;
	struct hists *const *by_event = run->by_event;
	CLEANUP(locator__exit)
	struct locator locator = locator__init(run->names, run->order, run->filter);
	AUTO_FREE struct call_graph *graphs = xcalloc(profile->events.len, sizeof(*graphs));

	vector__for_each(&profile->calls, call) {
		uint32_t event = call->key.event;

		if (by_event[event] && !profile->events.items[event].dummy)
			call_graph__add(&graphs[event], &locator, by_event[event], call);
	}
	for (size_t i = 0; i < profile->events.len; i++) {
		if (by_event[i])
			hists__add_call_graph(by_event[i], &graphs[i]);
		call_graph__exit(&graphs[i]);
	}
}

static void hists__start_run(struct hists *hists, const struct profile *profile,
			     const struct profile_event *event)
{
	if (!hists->runs.len) {
		hists->event = profile__string(profile, event->name);
		hists->unit = profile__string(profile, event->unit);
		hists->decimals = event->decimals;
		hists->derived = event->derived;
	}
	hists->exact = event->exact && (hists->exact || !hists->runs.len);
	hists->estimated |= event->estimated;
	if (!hists->runs.len || vector__last(&hists->runs)->profile != profile)
		vector__push(&hists->runs, { .profile = profile, .coverage = event->coverage });
	else
		event_coverage__add_costs(&vector__last(&hists->runs)->coverage, &event->coverage);
}

static struct core_kind *hists__core_kind(struct hists *hists, const char *name)
{
	vector__for_each(&hists->core_kinds, kind)
		if (!strcmp(kind->name, name))
			return kind;
	return vector__push(&hists->core_kinds, { .name = name });
}

struct chunk_queue {
	const struct run_summing *run;
	size_t nr_chunks;
	atomic_size_t next;
	struct turns turns;
	uint64_t *periods; /* By event. */
};

/* One thread's work. It keeps what it learns about frames from one chunk to the next. */
static void chunk_queue__drain(size_t unused, void *context)
{
	struct chunk_queue *queue = context;
	size_t nr_samples = queue->run->names->profile->samples.len, chunk = queue->next++;

	if (chunk >= queue->nr_chunks)
		return;

	CLEANUP(chunk_sums__exit) struct chunk_sums sums = chunk_sums__init(queue->run);

	for (; chunk < queue->nr_chunks; chunk = queue->next++) {
		size_t start = chunk * CHUNK_SIZE, end = min(start + CHUNK_SIZE, nr_samples);

		chunk_sums__add(&sums, (struct sample_range){ start, end });
		turns__wait(&queue->turns, chunk);
		chunk_sums__commit(&sums, queue->periods);
		turns__pass(&queue->turns);
	}
}

void hists__add_run(struct hists *const *by_event, const struct profile_names *names,
		    const struct sort_order *order, const struct filter *filter, bool children,
		    unsigned int nr_threads)
{
	const struct profile *profile = names->profile;
	struct run_summing run = { by_event, names, order, filter,
				   .children = children && !profile->has_call_graph };
	AUTO_FREE uint64_t *periods = xcalloc(profile->events.len, sizeof(*periods));
	struct chunk_queue queue = { &run, (profile->samples.len + CHUNK_SIZE - 1) / CHUNK_SIZE,
				     .turns = TURNS_INIT, .periods = periods };

	for (size_t i = 0; i < profile->events.len; i++)
		if (by_event[i])
			hists__start_run(by_event[i], profile, &profile->events.items[i]);
	parallel_for(queue.nr_chunks, nr_threads, chunk_queue__drain, &queue);
	if (children && profile->has_call_graph)
		run_summing__add_calls(&run);
	for (size_t i = 0; i < profile->events.len; i++) {
		const char *kind = profile__string(profile, profile->events.items[i].core_kind);

		if (by_event[i] && *kind)
			hists__core_kind(by_event[i], kind)->period += periods[i];
	}
}
