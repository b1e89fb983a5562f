/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Starts a thread, for the caller to join. False if the system refuses. */
bool parallel__start(pthread_t *thread, void *(*run)(void *), void *argument);

/*
 * Calls @job once for each index below @count, on up to @nr_threads threads, and returns when all
 * are done. 0 threads means one for each processor that we may use. The caller's thread is one of
 * them, so the work is done even if no other can be started.
 */
void parallel_for(size_t count, unsigned int nr_threads, void (*job)(size_t index, void *context),
		  void *context);

/* Lets the jobs of a parallel_for() do their last part alone and in order. Each must take its turn.
 */
struct turns {
	pthread_mutex_t lock;
	pthread_cond_t passed;
	atomic_size_t next;
};

#define TURNS_INIT                                                                    \
	{                                                                             \
		.lock = PTHREAD_MUTEX_INITIALIZER, .passed = PTHREAD_COND_INITIALIZER \
	}

void turns__wait(struct turns *turns, size_t index);
void turns__pass(struct turns *turns);

/* How many of @nr_threads each of @count jobs may use when they run side by side: at least one. */
unsigned int parallel__share(unsigned int nr_threads, size_t count);
