/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When each thread ran, was ready or was blocked, and what that cost in wall-clock time and in time
 * off the processor. Documentation/waiting.adoc has the rules.
 */
#pragma once

#include "samples/sample-filter.h"

/* Marks of equal time take effect in this order. */
enum mark_kind {
	MARK_FORK,
	MARK_EXEC,
	MARK_SWITCH_IN,
	MARK_CPU_SAMPLE,
	MARK_SWITCH_SAMPLE, /* It tells the stack of the wait that is about to begin. */
	MARK_BLOCK,
	MARK_PREEMPT,
	MARK_EXIT,
};

/* Something that happened to a thread. */
struct mark {
	uint64_t time;
	int32_t pid, tid;
	uint32_t stack; /* Of a sample: any number but 0, by which the user knows its stack. */
	/*
	 * Of a CPU sample, the most running time that it can stand for, or 0 if there is no limit.
	 * Of a switch sample, the number of switches that it stands for.
	 */
	uint32_t period;
	int32_t cpu;
	enum mark_kind kind;
};

/* All zeros is empty. */
struct timeline {
	VECTOR(struct mark) marks;
};

enum activity { ACTIVITY_RUNNING, ACTIVITY_BLOCKED, ACTIVITY_PREEMPTED, NR_ACTIVITIES };

/* A stretch of time, and what it is put down to. */
struct charge {
	enum activity activity;
	const struct mark *mark; /* It tells the thread, and the stack unless that is 0. */
	uint64_t wall_clock, off_cpu; /* Nanoseconds. Either may be 0. */
	bool is_sampled; /* Chance has decided that the time goes to this stack. */
};

struct sweep_opts {
	const struct ranges *times, *cpus; /* Only time within these counts. */
	const struct ranges
		*stops; /* When the command was stopped, in order. That does not count. */
	void (*charge)(void *context, const struct charge *charge);
	void *context;
};

/* Marks may come in any order. Those without a real time or thread are left out. */
void timeline__add(struct timeline *timeline, struct mark mark);
/* Goes through the marks in the order of time, and charges all of it. More may be added after. */
void timeline__sweep(struct timeline *timeline, const struct sweep_opts *opts);
void timeline__exit(struct timeline *timeline);
