// SPDX-License-Identifier: GPL-2.0
#include "record/steering.h"

#include <signal.h>

void steering__get_cpus(const struct steering *steering, cpu_set_t *cpus)
{
	CPU_ZERO(cpus);
	vector__for_each(&steering->threads, thread)
		CPU_SET(thread->cpu, cpus);
}

/* False if no other processor is left for the caller. */
static bool steering__step_aside(struct steering *steering, const cpu_set_t *cpus)
{
	cpu_set_t others;

	if (!CPU_COUNT(&steering->allowed) &&
	    sched_getaffinity(0, sizeof(steering->allowed), &steering->allowed))
		return false;
	CPU_XOR(&others, &steering->allowed, cpus);
	CPU_AND(&others, &others, &steering->allowed);
	return !sched_setaffinity(0, sizeof(others), &others);
}

/* Takes one of @vacant: if possible the one that the thread was on, whose cache is warm. */
static void busy_thread__pin(struct busy_thread *thread, cpu_set_t *vacant)
{
	cpu_set_t choice;
	int cpu = thread->cpu;

	if (sched_getaffinity(thread->tid, sizeof(thread->own_affinity), &thread->own_affinity))
		return;
	CPU_AND(&choice, vacant, &thread->own_affinity);
	if (!CPU_COUNT(&choice))
		return;
	while (!CPU_ISSET(cpu, &choice))
		cpu = (cpu + 1) % CPU_SETSIZE;
	CPU_CLR(cpu, vacant);
	CPU_ZERO(&choice);
	CPU_SET(cpu, &choice);
	thread->is_pinned = !sched_setaffinity(thread->tid, sizeof(choice), &choice);
}

void steering__pin(struct steering *steering, const cpu_set_t *cpus)
{
	cpu_set_t vacant = *cpus;

	if (steering__step_aside(steering, cpus))
		vector__for_each(&steering->threads, thread)
			busy_thread__pin(thread, &vacant);
}

void steering__wake(struct steering *steering, pid_t pid)
{
	kill(pid, SIGCONT);
	vector__for_each(&steering->threads, thread)
		if (thread->pid == pid && thread->is_pinned)
			sched_setaffinity(thread->tid, sizeof(thread->own_affinity),
					  &thread->own_affinity);
}

void steering__exit(struct steering *steering)
{
	vector__exit(&steering->threads);
}
