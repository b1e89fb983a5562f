// SPDX-License-Identifier: GPL-2.0
#include "lib/parallel.h"

#include <sched.h>

#include "lib/alloc.h"

struct work {
	void (*job)(size_t index, void *context);
	void *context;
	size_t count;
	atomic_size_t next;
};

static void *work__drain(void *argument)
{
	struct work *work = argument;

	for (size_t index; (index = work->next++) < work->count;)
		work->job(index, work->context);
	return NULL;
}

static unsigned int threads_or_all(unsigned int nr_threads)
{
	cpu_set_t set;

	if (nr_threads)
		return nr_threads;
	return sched_getaffinity(0, sizeof(set), &set) ? 1 : CPU_COUNT(&set);
}

/*
 * Linux may queue a new thread behind its creator although another processor is idle, and leave it
 * there for longer than our whole job takes. So it starts elsewhere, and is then free to move.
 */
bool parallel__start(pthread_t *thread, void *(*run)(void *), void *argument)
{
	cpu_set_t allowed, others;
	pthread_attr_t attr;

	if (sched_getaffinity(0, sizeof(allowed), &allowed) || CPU_COUNT(&allowed) == 1)
		return !pthread_create(thread, NULL, run, argument);
	others = allowed;
	CPU_CLR(sched_getcpu(), &others);
	pthread_attr_init(&attr);
	pthread_attr_setaffinity_np(&attr, sizeof(others), &others);

	bool has_started = !pthread_create(thread, &attr, run, argument);

	if (has_started)
		pthread_setaffinity_np(*thread, sizeof(allowed), &allowed);
	pthread_attr_destroy(&attr);
	return has_started;
}

void parallel_for(size_t count, unsigned int nr_threads, void (*job)(size_t index, void *context),
		  void *context)
{
	struct work work = { .job = job, .context = context, .count = count };
	size_t wanted = min(count, (size_t)threads_or_all(nr_threads)), started = 0;
	AUTO_FREE pthread_t *threads = xcalloc(wanted, sizeof(*threads));

	while (started + 1 < wanted && parallel__start(&threads[started], work__drain, &work))
		started++;
	work__drain(&work);
	while (started)
		pthread_join(threads[--started], NULL);
}

void turns__wait(struct turns *turns, size_t index)
{
	enum { NR_YIELDS = 500 };

	/* Most waits are shorter than it takes to fall asleep and be woken. */
	for (int i = 0; i < NR_YIELDS && turns->next != index; i++)
		sched_yield();
	pthread_mutex_lock(&turns->lock);
	while (turns->next != index)
		pthread_cond_wait(&turns->passed, &turns->lock);
	pthread_mutex_unlock(&turns->lock);
}

void turns__pass(struct turns *turns)
{
	pthread_mutex_lock(&turns->lock);
	turns->next++;
	pthread_cond_broadcast(&turns->passed);
	pthread_mutex_unlock(&turns->lock);
}

unsigned int parallel__share(unsigned int nr_threads, size_t count)
{
	return threads_or_all(nr_threads) / count ?: 1;
}
