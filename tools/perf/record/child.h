/* SPDX-License-Identifier: GPL-2.0 */
/* The child processes of the calling process, which must have only one thread. */
#pragma once

#include <signal.h>
#include <stdio.h>

#include "lib/error.h"

/* The child's descriptor N is a copy of our fds[N], which must be above 9. */
enum { NR_CHILD_FDS = 10 };

/*
 * Starts a child in a process group of its own, with @mask as its signal mask. Looks for @argv[0]
 * on PATH, and leaves out a 0 in @fds. Returns a pid or a negative errno.
 */
pid_t spawn_child(const char *const *argv, const int fds[NR_CHILD_FDS], const sigset_t *mask);

/* Moves @fd above the numbers that spawn_child() assigns. Returns a negative @fd unchanged. */
int lift_fd(int fd);
/* A file with no name, so that nothing is left however we end. Fit for spawn_child(). */
int open_scratch_file(struct error *err);
/* Closes @fd unless it is 0 or negative, and sets it to 0. */
void close_fd(int *fd);
/* Appends the start or the end of what a child wrote to @fd, on one line. */
void error__quote(struct error *err, int fd, bool from_end);

/* Makes the orphans among our descendants our children, even those that have called setsid(). */
int adopt_orphans(struct error *err);
/* The next pid in a thread's list of children in /proc, or 0 at its end. Accepts NULL. */
pid_t next_child(FILE *children);
/* A child other than @except that has not been waited for, or 0. */
pid_t find_child(pid_t except);
/* Lets all descendants tidy up, as they would after Ctrl-C, and kills those that take too long. */
void end_descendants(void);
