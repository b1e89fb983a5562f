// SPDX-License-Identifier: GPL-2.0
#include "machine/threads.h"

/* The address space for a new thread: its leader's, or a new one if it leads itself. */
// NOLINTNEXTLINE(misc-no-recursion): the leader is its own leader, so this goes one level deep.
static struct space *threads__space(struct threads *threads, int32_t pid, int32_t tid,
				    uint64_t time)
{
	if (pid != tid && pid != -1)
		return threads__find(threads, pid, pid, time).thread->space;

	struct space *space = arena__alloc(&threads->arena, sizeof(*space));

	vector__push(&threads->spaces, space);
	return space;
}

// NOLINTNEXTLINE(misc-no-recursion)
static struct thread *threads__add(struct threads *threads, int32_t pid, int32_t tid, uint64_t time)
{
	struct thread *thread = arena__alloc(&threads->arena, sizeof(*thread));

	thread->pid = pid;
	thread->tid = tid;
	thread->space = threads__space(threads, pid, tid, time);
	thread->index = threads->all.len;
	vector__push(&threads->all, thread);
	return thread;
}

// NOLINTNEXTLINE(misc-no-recursion)
struct thread_view threads__find(struct threads *threads, int32_t pid, int32_t tid, uint64_t time)
{
	struct thread_view view = { .until = UINT64_MAX };
	const struct tid_slot *slot = hashmap__findnew(&threads->by_tid, &tid);
	struct thread *thread =
		(struct thread *)era__at((struct era *)slot->newest, time, &view.until);

	if (!thread)
		thread = slot->before;
	if (!thread) {
		thread = threads__add(threads, pid, tid, time);
		hashmap__findnew(&threads->by_tid, &tid)->before = thread;
	} else if (thread->pid == -1 && pid != -1) {
		thread->pid = pid;
		if (pid != tid)
			thread->space = threads__space(threads, pid, tid, time);
	}

	view.thread = thread;
	view.comm = era__at((const struct era *)thread->comm, time, &view.until);
	view.from = max(thread->era.from, view.comm ? view.comm->era.from : 0);
	return view;
}

static void threads__add_comm(struct threads *threads, struct thread *thread, uint32_t name,
			      uint64_t time)
{
	struct comm *comm = arena__alloc(&threads->arena, sizeof(*comm));

	comm->era = era__after((const struct era *)thread->comm, thread->comm ? time : 0);
	comm->name = name;
	thread->comm = comm;
}

void threads__set_comm(struct threads *threads, struct thread *thread, const char *name,
		       uint64_t time)
{
	size_t len = strlen(name);

	while (len && name[len - 1] == ' ')
		len--;
	threads__add_comm(threads, thread, pool__add(&threads->names, name, len), time);
}

void threads__fork(struct threads *threads, const struct thread_view *parent, int32_t pid,
		   int32_t tid, uint64_t time, bool inherits_maps)
{
	struct thread *thread = threads__add(threads, pid, tid, time);
	struct tid_slot *slot = hashmap__findnew(&threads->by_tid, &tid);

	thread->era = era__after((struct era *)slot->newest, time);
	slot->newest = thread;
	if (parent->comm)
		threads__add_comm(threads, thread, parent->comm->name, time);
	if (pid == tid && pid != parent->thread->pid && inherits_maps)
		space__inherit(thread->space, parent->thread->space, time);
}

void threads__exit(struct threads *threads)
{
	vector__for_each(&threads->spaces, space)
		space__exit(*space);
	vector__exit(&threads->spaces);
	vector__exit(&threads->all);
	hashmap__exit(&threads->by_tid);
	pool__exit(&threads->names);
	arena__exit(&threads->arena);
	*threads = (struct threads){ 0 };
}

const struct comm *thread__first_comm(const struct thread *thread)
{
	const struct era *era = (const struct era *)thread->comm;

	while (era && era->older)
		era = era->shortcut ?: era->older;
	return (const struct comm *)era;
}
