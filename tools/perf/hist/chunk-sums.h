/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sums a chunk of a profile's samples without touching any hists, and then commits the sums to
 * them. Several threads can therefore sum one profile, each with a struct chunk_sums of its own.
 */
#pragma once

#include "hist/locator.h"

/* Where the samples of one profile go. The arguments of hists__add_run() tell what they mean. */
struct run_summing {
	struct hists *const *by_event;
	const struct profile_names *names;
	const struct sort_order *order;
	const struct filter *filter;
	bool children;
};

struct chunk_sums {
	const struct run_summing *run;
	struct locator locator;
	HASHMAP(struct hists_part) parts; /* One for each of the run's hists. */
	uint32_t *part_of_event;
	VECTOR(struct summed_range) ranges;
};

/* Borrows @run. */
struct chunk_sums chunk_sums__init(const struct run_summing *run);
void chunk_sums__exit(struct chunk_sums *sums);

void chunk_sums__add(struct chunk_sums *sums, struct sample_range chunk);
/*
 * Moves the sums into the latest run of each hists, and adds each event's periods to @periods.
 * New entries come in the order in which the chunk's samples first named them.
 */
void chunk_sums__commit(struct chunk_sums *sums, uint64_t *periods);
