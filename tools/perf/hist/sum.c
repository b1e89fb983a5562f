// SPDX-License-Identifier: GPL-2.0
#include "hist/sum.h"

#include "hist/call-graph.h"

static void hist_total__add(struct hist_total *total, const struct cost *cost, bool admitted)
{
	cost__add(&total->all, cost);
	if (admitted)
		cost__add(&total->admitted, cost);
}

/* Adds to the self or inclusive cost of the entry at @position, in the latest run. */
static ALWAYS_INLINE void hists__add(struct hists *hists, uint32_t position, bool inclusive,
				     const struct cost *cost)
{
	struct hist_entry *entry = &hists->entries.items[position];

	run_costs__add(&hists->run_costs, &entry->latest[inclusive], hists->runs.len - 1, cost);
	cost__add(inclusive ? &entry->children : &entry->cost, cost);
}

/* Moves the inclusive sums into the latest run, and leaves them empty for the next. */
static void hists__add_children(struct hists *hists)
{
	struct inclusive_sums *sums = &hists->sums;

	vector__for_each(&sums->used, position) {
		hists__add(hists, *position, true, &sums->items[*position].cost);
		sums->items[*position] = (struct inclusive_sum){ 0 };
	}
	sums->used.len = 0;
}

/* Returns whether any of @frames, which belong to the locator's @sample, has an entry. */
static ALWAYS_INLINE bool inclusive_sums__add(struct inclusive_sums *sums, struct locator *locator,
					      const struct profile_sample *sample,
					      struct stack frames)
{
	const struct cost cost = sample->cost; /* A copy, which can stay in registers. */
	bool any = false;

	for (size_t i = 0; i < frames.len; i++) {
		uint32_t position = locator__entry(locator, stack__at(frames, i));

		if (unlikely(position >= sums->len)) {
			if (position == NO_ENTRY)
				continue;
			while (sums->len <= position)
				vector__push(sums, { 0 });
		}

		struct inclusive_sum *sum = &sums->items[position];

		if (unlikely(!sum->last))
			vector__push(&sums->used, position);
		if (likely(sum->last != sample))
			cost__add(&sum->cost, &cost);
		sum->last = sample;
		any = true;
	}
	return any;
}

static bool inclusive_sums__add_stack(struct inclusive_sums *sums, struct locator *locator,
				      const struct profile_sample *sample)
{
	struct stack callers = stack_reader__callers(&locator->stacks, &sample->key);
	bool own = inclusive_sums__add(sums, locator, sample,
				       (struct stack){ &sample->key.frame, .len = 1 });

	locator__prefetch(locator, sample);
	return inclusive_sums__add(sums, locator, sample, callers) || own;
}

static void hists__add_sample(struct hists *hists, bool children, struct locator *locator,
			      const struct profile_sample *sample)
{
	bool admitted = locator__enter(locator, hists, &sample->key);

	if (admitted) {
		uint32_t position = locator__entry(locator, sample->key.frame);

		if (position != NO_ENTRY)
			hists__add(hists, position, false, &sample->cost);
		admitted = position != NO_ENTRY;
		if (children)
			admitted = inclusive_sums__add_stack(&hists->sums, locator, sample);
	}
	hist_total__add(&hists->total, &sample->cost, admitted);
	hist_total__add(&vector__last(&hists->runs)->total, &sample->cost, admitted);
}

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

static void hists__add_calls(struct hists *const *by_event, struct locator *locator)
{
	const struct profile *profile = locator->names->profile;
	AUTO_FREE struct call_graph *graphs = xcalloc(profile->events.len, sizeof(*graphs));

	vector__for_each(&profile->calls, call) {
		uint32_t event = call->key.event;

		if (by_event[event] && !profile->events.items[event].dummy)
			call_graph__add(&graphs[event], locator, by_event[event], call);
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

static bool hists__counts(const struct hists *hists, const struct profile *profile,
			  const struct profile_sample *sample)
{
	if (!hists || !hists->ignored_levels)
		return hists;
	return !(hists->ignored_levels &
		 level__exclusion(profile->frames.items[sample->key.frame].key.level));
}

void hists__add_run(struct hists *const *by_event, const struct profile_names *names,
		    const struct sort_order *order, const struct filter *filter, bool children)
{
	const struct profile *profile = names->profile;
	CLEANUP(locator__exit) struct locator locator = locator__init(names, order, filter);
	AUTO_FREE uint64_t *periods = xcalloc(profile->events.len, sizeof(*periods));

	for (size_t i = 0; i < profile->events.len; i++)
		if (by_event[i])
			hists__start_run(by_event[i], profile, &profile->events.items[i]);

	for (uint32_t start = 0, end = 0; start < profile->samples.len; start = end) {
		const struct profile_sample *samples = profile->samples.items;
		uint32_t event = samples[start].key.event;
		struct hists *hists = by_event[event];

		for (; end < profile->samples.len && samples[end].key.event == event &&
		       hists__counts(hists, profile, &samples[end]);
		     end++) {
			periods[event] += samples[end].cost.period;
			hists__add_sample(hists, children && !profile->has_call_graph, &locator,
					  &samples[end]);
		}
		if (end == start)
			end++;
		else
			vector__push(&vector__last(&hists->runs)->ranges, { start, end });
	}
	if (children && profile->has_call_graph)
		hists__add_calls(by_event, &locator);
	for (size_t i = 0; i < profile->events.len; i++) {
		const char *kind = profile__string(profile, profile->events.items[i].core_kind);

		if (!by_event[i])
			continue;
		if (*kind)
			hists__core_kind(by_event[i], kind)->period += periods[i];
		hists__add_children(by_event[i]);
	}
}
