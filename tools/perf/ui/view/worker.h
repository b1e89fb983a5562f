/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs one task at a time off the drawing thread. There is no lock: whatever the task uses, which
 * is most often the whole view, belongs to it until worker__wait() says that it has ended.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>

struct ui_task {
	const char *doing; /* For the user, such as "Sorting". */
	void (*run)(void *context);
	void *context;
	bool must_finish; /* It writes a file, so the program does not end before it. */
};

/* All zeros is idle. */
struct worker {
	struct ui_task task;
	pthread_t thread;
	bool is_busy;
};

/* Starts @task, and gives it a moment that the user does not notice. Returns whether it ended. */
bool worker__start(struct worker *worker, struct ui_task task);
/* Waits for up to @timeout_ms. Returns whether the worker is idle. */
bool worker__wait(struct worker *worker, unsigned int timeout_ms);
/* Call it before the program ends in the middle of a task. It waits for one that must finish. */
void worker__abandon(struct worker *worker);
