// SPDX-License-Identifier: GPL-2.0
#include "machine/machine.h"

void machine__init(struct machine *machine)
{
	struct threads *threads = &machine->threads;

	*machine = (struct machine){ 0 };
	objects__init(&machine->objects);
	threads__set_comm(threads, threads__find(threads, 0, 0, 0).thread, "swapper", 0);
}

void machine__exit(struct machine *machine)
{
	space__exit(&machine->kernel);
	arena__exit(&machine->kernel_arena);
	objects__exit(&machine->objects);
	threads__exit(&machine->threads);
}

struct thread *machine__thread(struct machine *machine, const struct side_band *event)
{
	return threads__find(&machine->threads, event->pid, event->tid, event->time).thread;
}

static struct mapping mapping__at(uint64_t start, uint64_t size, uint64_t time)
{
	return (struct mapping){ .start = start,
				 .end = start + min(size, UINT64_MAX - start),
				 .from = time };
}

struct process *machine__process(struct machine *machine, const struct side_band *event)
{
	return hashmap__findnew(&machine->objects.processes.by_pid, &event->pid);
}

/* A program may copy its code to anonymous memory at the same addresses, to get huge pages. */
static void machine__follow_moved_text(struct machine *machine, const struct side_band *event,
				       struct mapping *memory)
{
	const struct mapping *text =
		process__moved_text(machine__process(machine, event), memory, event->mmap.huge);

	if (!text || (machine->is_jit_code &&
		      machine->is_jit_code(machine->context, memory->object, memory)))
		return;
	memory->object = text->object;
	memory->bias = text->bias;
	memory->is_jit_memory = false;
}

static void machine__map_user(struct machine *machine, const struct side_band *event)
{
	struct mapping mapping = mapping__at(event->mmap.start, event->mmap.size, event->time);

	mapping.object = objects__of_user_mmap(&machine->objects, event);

	enum object_kind kind = objects__at(&machine->objects, mapping.object)->kind;

	mapping.is_jit_memory = kind == OBJECT_JIT;
	if (kind == OBJECT_FILE)
		mapping.bias = mapping.start - event->mmap.pgoff;
	else if (kind == OBJECT_VDSO)
		mapping.bias = mapping.start;
	else if (kind == OBJECT_JIT)
		machine__follow_moved_text(machine, event, &mapping);
	if (kind == OBJECT_FILE && event->mmap.executable)
		process__add_text(machine__process(machine, event), &mapping);
	space__map(machine__thread(machine, event)->space, &mapping, &machine->threads.arena);
}

static void machine__map_kernel(struct machine *machine, const struct side_band *event)
{
	struct mapping mapping = mapping__at(event->mmap.start, event->mmap.size, event->time);

	if (is_kernel_image(event->name)) {
		machine->kernel_object = objects__of_kernel(&machine->objects, event);
		mapping.object = machine->kernel_object;
		/* perf was not allowed to see where the kernel is. */
		if (!mapping.end)
			mapping.end = UINT64_MAX;
	} else if (event->name[0] == '/' || event->name[0] == '[') {
		mapping.object = objects__of_module(&machine->objects, event);
		mapping.bias = mapping.start;
	} else if (!strcmp(event->name, "__entry_SYSCALL_64_trampoline")) {
		/* A second view of kernel code, whose own address is in pgoff. */
		mapping.object = machine->kernel_object;
		mapping.bias = mapping.start - event->mmap.pgoff;
	} else {
		return;
	}
	space__map(&machine->kernel, &mapping, &machine->kernel_arena);
}

static void machine__map_ksymbol(struct machine *machine, const struct side_band *event)
{
	struct mapping mapping =
		mapping__at(event->ksymbol.start, event->ksymbol.size, event->time);
	uint32_t present = space__find(&machine->kernel, mapping.start, event->time).object;

	if (present && objects__at(&machine->objects, present)->kind != OBJECT_KSYMBOL)
		return;
	if (!event->ksymbol.removed) {
		mapping.object = objects__of_ksymbol(&machine->objects, event);
		mapping.bias = mapping.start;
	}
	space__map(&machine->kernel, &mapping, &machine->kernel_arena);
}

static void machine__fork(struct machine *machine, const struct side_band *event)
{
	struct threads *threads = &machine->threads;
	int32_t ppid = event->fork.ppid, ptid = event->fork.ptid;
	struct thread_view parent = threads__find(threads, ppid, ptid, event->time);

	/* The tid has passed to another process, and we did not hear of it. */
	if (parent.thread->pid != ppid) {
		struct thread_view nobody = { .thread = parent.thread };

		threads__fork(threads, &nobody, ppid, ptid, event->time, false);
		parent = threads__find(threads, ppid, ptid, event->time);
	}
	threads__fork(threads, &parent, event->pid, event->tid, event->time,
		      event->fork.inherits_maps);
	if (event->pid == event->tid && event->fork.inherits_maps)
		process__start(machine__process(machine, event), false);
}

void machine__apply(struct machine *machine, const struct side_band *event)
{
	if (event->cpumode == PERF_RECORD_MISC_GUEST_KERNEL ||
	    event->cpumode == PERF_RECORD_MISC_GUEST_USER)
		return;

	switch (event->type) {
	case SIDE_BAND_COMM:
		threads__set_comm(&machine->threads, machine__thread(machine, event), event->name,
				  event->time);
		if (event->is_exec)
			process__start(machine__process(machine, event), true);
		break;
	case SIDE_BAND_EXIT:
		if (event->pid == event->tid)
			process__end(machine__process(machine, event));
		break;
	case SIDE_BAND_FORK:
		machine__fork(machine, event);
		break;
	case SIDE_BAND_MMAP:
		if (event->cpumode == PERF_RECORD_MISC_KERNEL)
			machine__map_kernel(machine, event);
		else
			machine__map_user(machine, event);
		break;
	case SIDE_BAND_KSYMBOL:
		machine__map_ksymbol(machine, event);
		break;
	}
}
