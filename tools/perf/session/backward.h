/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An --overwrite buffer comes newest first. A sample that reads counters gets its period from the
 * sample before it in time, so such records are held until the buffer has been written out.
 */
#pragma once

#include "lib/vector.h"
#include "session/record.h"

struct held_record {
	struct record record; /* Owns its body. */
	uint64_t time, arrival;
};

/* All zeros holds none. */
struct backward_records {
	struct held_record *items;
	size_t len, capacity;
	size_t bytes;
};

void backward_records__add(struct backward_records *held, const struct record *record,
			   uint64_t time);
/* Puts the oldest first. */
void backward_records__sort(struct backward_records *held);
/* Leaves it empty and fit for use. */
void backward_records__exit(struct backward_records *held);
