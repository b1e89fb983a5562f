/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs each task in a process of its own, a keeper, which adopts all that the task starts. That
 * tells the processes of one command from those of another. A keeper is outside our process group
 * and ends its descendants when we die, so not even SIGKILL leaves any behind.
 */
#pragma once

#include <sys/resource.h>

#include "lib/vector.h"
#include "record/child.h"

struct keeper {
	sigset_t child_mask; /* For spawn_child(). */
	int signals; /* A signalfd. */
};

/* A child has ended or stopped. */
struct child_event {
	pid_t pid;
	int status;
	struct rusage usage; /* So far, with that of the descendants that it has waited for. */
};

/*
 * Waits for a child to end or stop, which fills @event, or for @fd to be readable, which zeroes it.
 * Fails with -ETIMEDOUT at @deadline, in clock__milliseconds(), and with -EINTR when the keeper
 * must end. @fd may be -1, and @deadline 0.
 */
int keeper__wait(const struct keeper *keeper, int fd, uint64_t deadline, struct child_event *event);
/* Waits for @fd alone, and leaves the events of children for later. -EINTR as above. */
int keeper__wait_to_read(const struct keeper *keeper, int fd);

/* While one exists, the signals that end us are held. */
struct supervisor {
	sigset_t old_mask;
	int signals; /* A signalfd. */
	int caught; /* The signal that interrupted us, or 0. */
	VECTOR(pid_t) keepers; /* Those that still have processes to watch over. */
};

/* If a task fails, its processes are ended. If it succeeds, those that it leaves may run on. */
typedef int keeper_task(const struct keeper *keeper, const void *context, struct error *err);

int supervisor__init(struct supervisor *supervisor, struct error *err);
/* Returns what @task returns. Nothing else that the task writes to memory comes back. */
int supervisor__run(struct supervisor *supervisor, keeper_task *task, const void *context,
		    struct error *err);
/* Runs @task for two contexts at once, each in its own keeper. If one fails, the other is ended. */
int supervisor__run_two(struct supervisor *supervisor, keeper_task *task, const void *first,
			const void *second, struct error *err);
/* If a signal was caught, ends every descendant, and then us by that signal. */
void supervisor__exit(struct supervisor *supervisor);
