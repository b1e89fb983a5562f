// SPDX-License-Identifier: GPL-2.0
#include "ui/view/worker.h"

#include <time.h>

#define UNNOTICED_MS 20
#define NS_PER_MS 1000000L
#define NS_PER_SECOND 1000000000L

static void *ui_task__run(void *argument)
{
	const struct ui_task *task = argument;

	task->run(task->context);
	return NULL;
}

bool worker__start(struct worker *worker, struct ui_task task)
{
	worker->task = task;
	worker->is_busy = !pthread_create(&worker->thread, NULL, ui_task__run, &worker->task);
	if (!worker->is_busy)
		ui_task__run(&task); /* Without another thread, the screen has to wait. */
	return worker__wait(worker, UNNOTICED_MS);
}

bool worker__wait(struct worker *worker, unsigned int timeout_ms)
{
	struct timespec deadline;

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_nsec += timeout_ms * NS_PER_MS;
	deadline.tv_sec += deadline.tv_nsec / NS_PER_SECOND;
	deadline.tv_nsec %= NS_PER_SECOND;
	if (worker->is_busy && !pthread_timedjoin_np(worker->thread, NULL, &deadline))
		worker->is_busy = false;
	return !worker->is_busy;
}

void worker__abandon(struct worker *worker)
{
	if (worker->task.must_finish)
		pthread_join(worker->thread, NULL);
	else
		pthread_detach(worker->thread);
}
