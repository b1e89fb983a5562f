/* SPDX-License-Identifier: GPL-2.0 */
/* The samples of one event on one side, summed by sort key. */
#pragma once

#include "hist/filter.h"

#define NO_PAIR UINT32_MAX

struct hist_entry {
	struct hist_key {
		uint32_t names[MAX_SORT_KEYS]; /* An id for each key of the order, then zeros. */
	} key;
	struct cost cost; /* Its self cost, in all runs. */
	struct cost children; /* Its inclusive cost, if that was asked for. */
	uint32_t pair; /* The position of the leader's entry with this key. */
	uint32_t latest[2]; /* Where its lists in `run_costs` start: self, then inclusive. */
};

struct hist_total {
	struct cost all, admitted; /* Of every sample, and of those that count in an entry. */
};

/* Many lists of costs by run, each from its latest run back. A run without cost takes no room. */
struct run_costs {
	struct run_cost {
		struct cost cost;
		uint32_t run;
		uint32_t previous; /* A position plus one, or 0 at the list's end. */
	} * items;
	size_t len, capacity;
};

/* *@latest starts the list, as `previous` continues it. Runs must be added in their order. */
static ALWAYS_INLINE void run_costs__add(struct run_costs *all, uint32_t *latest, uint32_t run,
					 const struct cost *cost)
{
	if (!*latest || all->items[*latest - 1].run != run) {
		vector__push(all, { .run = run, .previous = *latest });
		*latest = all->len;
	}
	cost__add(&all->items[*latest - 1].cost, cost);
}

static inline const struct run_cost *run_costs__at(const struct run_costs *all, uint32_t number)
{
	return number ? &all->items[number - 1] : NULL;
}

#define run_costs__for_each(all, latest, item)                               \
	for (const struct run_cost *item = run_costs__at(all, latest); item; \
	     item = run_costs__at(all, item->previous))

/* Samples that are next to each other in a profile, and of one event. */
struct sample_range {
	uint32_t start, end;
};

struct hist_run {
	const struct profile *profile;
	struct hist_total total;
	struct event_coverage coverage;
	/* Where its samples are, so that a walk need not pass those of other events. */
	VECTOR(struct sample_range) ranges;
};

/* All zeros is empty. */
struct hists {
	HASHMAP(struct hist_entry) entries;
	struct run_costs run_costs;
	struct hist_total total;
	const char *event, *unit; /* As its first run has them. */
	unsigned int decimals; /* Of its periods. */
	uint8_t ignored_levels; /* EXCLUDES_*. If set before summing, such samples count nowhere. */
	bool derived; /* As in struct profile_event. */
	bool has_upper_bounds; /* For some inclusive costs: see hist/call-graph.c. */
	bool exact; /* Every run was counted, and none sampled. */
	bool estimated; /* Some run has guesses for sample counts. */
	VECTOR(struct core_kind {
		const char *name;
		uint64_t period;
	}) core_kinds;
	VECTOR(struct hist_run) runs;
};

/* Adds to the self or inclusive cost of the entry at @position, in the latest run. */
static inline void hists__add(struct hists *hists, uint32_t position, bool inclusive,
			      const struct cost *cost)
{
	struct hist_entry *entry = &hists->entries.items[position];

	run_costs__add(&hists->run_costs, &entry->latest[inclusive], hists->runs.len - 1, cost);
	cost__add(inclusive ? &entry->children : &entry->cost, cost);
}

/* `runs` has one item for each input, but an input may have been summed from several runs. */
static inline size_t hists__count_runs(const struct hists *hists)
{
	size_t count = 0;

	vector__for_each(&hists->runs, run)
		count += run_coverage__nr_runs(&run->profile->coverage);
	return count;
}

static inline bool hists__measures_time(const struct hists *hists)
{
	return !strcmp(hists->unit, "nanoseconds") || !strcmp(hists->unit, "cycles");
}

/* Sets the pair of each entry of @other, to NO_PAIR where @leader has none. */
void hists__match(const struct hists *leader, struct hists *other);
/* Gives @leader an entry without cost for each that hists__match() left unpaired. */
void hists__link(struct hists *leader, struct hists *other);
void hists__exit(struct hists *hists);
