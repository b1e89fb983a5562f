/* SPDX-License-Identifier: GPL-2.0 */
/* Runs child processes so that an interrupt leaves none of them behind. */
#pragma once

#include <signal.h>

#include "lib/error.h"

/* While one exists, the signals that end us are held, and orphans become our children. */
struct supervisor {
	sigset_t old_mask;
	int signals; /* A signalfd. */
	int caught; /* The signal that interrupted us, or 0. */
};

int supervisor__init(struct supervisor *supervisor, struct error *err);
/* If a signal was caught, ends every descendant, and then us by that signal. */
void supervisor__exit(struct supervisor *supervisor);

/* The child gets each of ours, which must be above 9, under the number that is its index. */
enum { NR_CHILD_FDS = 10 };

/* Looks for @argv[0] on PATH, and leaves out a 0 in @fds. Returns a pid or a negative errno. */
pid_t supervisor__spawn(const struct supervisor *supervisor, char *const *argv,
			const int fds[NR_CHILD_FDS]);
/*
 * Waits until @fd can be read, which returns 1, or @child has ended, which returns 0 and sets
 * @status as wait() does. Returns -EINTR when a signal is caught. @fd may be -1.
 */
int supervisor__wait(struct supervisor *supervisor, pid_t child, int fd, int *status);

/* Replaces @fd by one that is fit for supervisor__spawn(). Passes on a negative one. */
int lift_fd(int fd);
