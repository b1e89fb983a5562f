/* SPDX-License-Identifier: GPL-2.0 */
/* The recorded machine over time, as the side band describes it. */
#pragma once

#include "machine/objects.h"
#include "machine/threads.h"

struct machine {
	struct threads threads;
	struct objects objects;
	struct space kernel;
	struct arena kernel_arena; /* Its history. The threads, and their arena, may go first. */
	uint32_t kernel_object; /* 0 until it is mapped. */
	/* Whether the map of the JIT object @jit lists code in @memory. May be NULL. */
	bool (*is_jit_code)(void *context, uint32_t jit, const struct mapping *memory);
	void *context;
};

void machine__init(struct machine *machine);
void machine__exit(struct machine *machine);
/* Events must come in the order of their times. */
void machine__apply(struct machine *machine, const struct side_band *event);
/* The thread and the process that @event is about, which are added if they are new. */
struct thread *machine__thread(struct machine *machine, const struct side_band *event);
struct process *machine__process(struct machine *machine, const struct side_band *event);
