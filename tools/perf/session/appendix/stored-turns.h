/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When `perfdelta run --interleave` kept a command stopped. The appendix "PERFDELTA-TURNS1" holds
 * the start and the end of each stopped turn, as little-endian numbers of 64 bits.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/vector.h"

/*
 * In nanoseconds on the samples' clock, from just before the first SIGSTOP to just before the first
 * SIGCONT. So every thread switches out inside it, even one that was asleep and wakes only to stop.
 * Each switches in again soon after its end, and a sleeper then goes back to sleep.
 */
struct stopped_turn {
	uint64_t start, end;
};

/* All zeros is a recording that took no turns. */
struct stored_turns {
	VECTOR(struct stopped_turn) stopped; /* In order, and none overlaps another. */
	bool interleaved; /* Also if the command ended in its first turn, and never stopped. */
};

/* Returns 0, or -1 with errno set. */
int stored_turns__append(const struct stored_turns *turns, int fd);
/* Finds none in a recording that has none, or whose end is damaged. */
void stored_turns__read(struct stored_turns *turns, int fd, uint64_t file_size);
void stored_turns__exit(struct stored_turns *turns);
