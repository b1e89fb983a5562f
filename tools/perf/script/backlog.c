// SPDX-License-Identifier: GPL-2.0
#include "script/backlog.h"

/* Bounds the memory, should a chain be lost or its thread sleep for long. */
enum { MAX_HELD = 1 << 18 };

struct deferring_thread {
	int32_t key;
	struct held_sample *first, *last; /* Those that wait for a chain that may still come. */
	uint64_t cookie; /* Of its latest chain. */
	struct code_addresses chain;
};

/* Does nothing if the thread's latest chain is another. */
static void held_sample__complete(struct held_sample *held, const struct deferring_thread *thread)
{
	/* In user mode, the chain starts with the sample's own address. */
	size_t skip = held->sample.cpumode == PERF_RECORD_MISC_USER;

	if (held->sample.parts->cookie != thread->cookie)
		return;
	if (thread->chain.len > skip)
		vector__append(&held->stack, thread->chain.items + skip, thread->chain.len - skip);
	held->lacks_chain = false;
}

static void backlog__await_chain(struct backlog *backlog, struct held_sample *held)
{
	struct deferring_thread *thread = hashmap__findnew(&backlog->threads, &held->sample.tid);

	held->lacks_chain = true;
	held_sample__complete(held, thread);
	if (!held->lacks_chain)
		return;
	*(thread->first ? &thread->last->next_of_thread : &thread->first) = held;
	thread->last = held;
}

void backlog__add(struct backlog *backlog, const struct sample *sample, const struct comm *comm,
		  const struct code_addresses *stack)
{
	struct held_sample *held = xcalloc(1, sizeof(*held));

	held->sample = *sample;
	held->comm = comm;
	vector__append(&held->stack, stack->items, stack->len);
	*(backlog->len++ ? &backlog->last->next : &backlog->first) = held;
	backlog->last = held;
	if (!sample->parts)
		return;
	held->sample.parts = sample_parts__dup(sample->parts);
	if (sample->parts->cookie)
		backlog__await_chain(backlog, held);
}

void backlog__add_chain(struct backlog *backlog, const struct sample *chain,
			const struct code_addresses *callers)
{
	struct deferring_thread *thread = hashmap__findnew(&backlog->threads, &chain->tid);

	thread->cookie = chain->parts->cookie;
	thread->chain.len = 0;
	vector__append(&thread->chain, callers->items, callers->len);
	for (; thread->first; thread->first = thread->first->next_of_thread)
		held_sample__complete(thread->first, thread);
}

struct held_sample *backlog__take(struct backlog *backlog, bool at_end)
{
	struct held_sample *held = backlog->first;

	if (!held)
		return NULL;

	struct deferring_thread *thread = hashmap__find(&backlog->threads, &held->sample.tid);

	if (thread && thread->first == held) {
		if (!at_end && backlog->len <= MAX_HELD)
			return NULL;
		thread->first = held->next_of_thread;
	}
	backlog->first = held->next;
	backlog->len--;
	return held;
}

void held_sample__delete(struct held_sample *held)
{
	if (!held)
		return;
	free((void *)held->sample.parts);
	vector__exit(&held->stack);
	free(held);
}

void backlog__exit(struct backlog *backlog)
{
	while (backlog->first)
		held_sample__delete(backlog__take(backlog, true));
	vector__for_each(&backlog->threads, thread)
		vector__exit(&thread->chain);
	hashmap__exit(&backlog->threads);
}
