/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keeps the promises of struct perf_tool without sorting a sample.
 *
 * perf empties each processor's buffer in turn and then writes FINISHED_ROUND. So a record can come
 * after newer ones, but once a round has ended, nothing is still to come that is older than what
 * the round before it held. A round's samples therefore wait for the end of the next.
 */
#pragma once

#include "session/tool.h"

struct waiting_event {
	struct side_band event; /* Owns its name. */
	uint64_t arrival;
};

struct order {
	const struct perf_tool *tool;
	bool sorts_samples; /* It then passes them on in the order of time as well. */
	struct samples this_round, last_round; /* Add samples to the first. */
	VECTOR(struct waiting_event) side_band;
	size_t side_band_bytes;
	uint64_t arrivals;
	uint64_t newest, newest_of_last_round;
};

void order__add_side_band(struct order *order, const struct side_band *event);
void order__end_round(struct order *order);
/* Passes on all that waits: for when no side-band record is still to come. */
void order__flush(struct order *order);
/* The same for when nothing will have to wait any more. It frees the memory of whole rounds. */
void order__finish(struct order *order);
void order__exit(struct order *order);

static inline size_t order__waiting_bytes(const struct order *order)
{
	return samples__bytes(&order->this_round) + samples__bytes(&order->last_round) +
	       order->side_band_bytes;
}
