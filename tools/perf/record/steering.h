/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Wakes a command's busy threads on the processors that the other command has just left. Left to
 * itself, the scheduler keeps each command on a processor of its own, and two processors can differ
 * in speed for seconds. Pinning would take processors from a parallel program, so a thread is
 * pinned only while it is being woken.
 */
#pragma once

#include <sched.h>
#include <stdbool.h>

#include "lib/vector.h"

/* One that was running, or ready to, when its turn ended. */
struct busy_thread {
	pid_t pid, tid;
	int cpu;
	bool is_pinned;
	cpu_set_t own_affinity; /* While it is pinned. */
};

/* All zeros is empty. */
struct steering {
	VECTOR(struct busy_thread) threads;
	cpu_set_t allowed; /* The caller's affinity before we first changed it. */
};

void steering__get_cpus(const struct steering *steering, cpu_set_t *cpus);
/*
 * Pins stopped threads to @cpus, one to each, where their own affinity allows. Moves the caller to
 * the other processors, so that no thread that it wakes can keep it from unpinning that thread.
 */
void steering__pin(struct steering *steering, const cpu_set_t *cpus);
/* Continues the process, and at once gives its threads their own affinity back. */
void steering__wake(struct steering *steering, pid_t pid);
void steering__exit(struct steering *steering);
