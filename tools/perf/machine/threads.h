/* SPDX-License-Identifier: GPL-2.0 */
/* The threads of a recording, with their names over time. A tid may be used by several in turn. */
#pragma once

#include "lib/pool.h"
#include "machine/history.h"
#include "machine/space.h"

struct comm {
	struct era era;
	uint32_t name; /* An id in threads.names. */
};

struct thread {
	struct era era; /* In the history of its tid. From 0 if we did not see it start. */
	int32_t pid, tid;
	uint32_t index; /* In threads.all. */
	struct space *space; /* Shared by the threads of a process. */
	const struct comm *comm; /* The newest; NULL as long as it has none. */
};

struct tid_slot {
	int32_t key;
	struct thread *newest; /* Of those that we saw start. */
	struct thread *before; /* All of them; NULL until it is asked for. */
};

/* All zeros is an empty set. Threads never move. */
struct threads {
	HASHMAP(struct tid_slot) by_tid;
	VECTOR(struct thread *) all;
	VECTOR(struct space *) spaces;
	struct pool names;
	struct arena arena;
};

/* A thread and its name for a stretch of time. It holds until the set is next changed. */
struct thread_view {
	struct thread *thread;
	const struct comm *comm;
	uint64_t from, until; /* `until` is not part of it. */
};

/* The thread that had @tid at @time. One that we have not heard of is made up. */
struct thread_view threads__find(struct threads *threads, int32_t pid, int32_t tid, uint64_t time);
void threads__set_comm(struct threads *threads, struct thread *thread, const char *name,
		       uint64_t time);
/* Starts a thread, in the place of any other with its tid. */
void threads__fork(struct threads *threads, const struct thread_view *parent, int32_t pid,
		   int32_t tid, uint64_t time, bool inherits_maps);
void threads__exit(struct threads *threads);

/* The name that also holds for the time before the thread was named; NULL if it never was. */
const struct comm *thread__first_comm(const struct thread *thread);
