// SPDX-License-Identifier: GPL-2.0
#include "record/child.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/alloc.h"
#include "lib/atomic-file.h"

#define CHILDREN_PATH "/proc/thread-self/children"

pid_t spawn_child(const char *const *argv, const int fds[NR_CHILD_FDS], const sigset_t *mask)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t defaults;
	pid_t child;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	for (int fd = 1; fd < NR_CHILD_FDS; fd++)
		if (fds[fd])
			posix_spawn_file_actions_adddup2(&actions, fds[fd], fd);

	sigemptyset(&defaults);
	sigaddset(&defaults, SIGXFSZ);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, mask);
	posix_spawnattr_setsigdefault(&attributes, &defaults);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
						      POSIX_SPAWN_SETSIGDEF);

	int failure =
		posix_spawnp(&child, argv[0], &actions, &attributes, (char *const *)argv, environ);

	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return failure ? -failure : child;
}

int lift_fd(int fd)
{
	int lifted = fd < 0 ? fd : fcntl(fd, F_DUPFD_CLOEXEC, NR_CHILD_FDS);

	if (fd >= 0)
		close(fd);
	return lifted;
}

int open_scratch_file(struct error *err)
{
	int fd = lift_fd(open_temporary_file());

	return fd < 0 ? error__system(err, temporary_folder()) : fd;
}

void close_fd(int *fd)
{
	if (*fd > 0)
		close(*fd);
	*fd = 0;
}

void error__quote(struct error *err, int fd, bool from_end)
{
	enum { QUOTED_BYTES = 600 };
	off_t size = lseek(fd, 0, SEEK_END);
	char text[QUOTED_BYTES + 1] = "", *rest;
	bool is_long = size > QUOTED_BYTES;

	if (size <= 0 ||
	    pread(fd, text, QUOTED_BYTES, from_end && is_long ? size - QUOTED_BYTES : 0) <= 0)
		return;
	error__append(err, ". It said:%s", from_end && is_long ? " ..." : "");
	for (char *word = strtok_r(text, " \t\r\n", &rest); word;
	     word = strtok_r(NULL, " \t\r\n", &rest))
		error__append(err, " %s", word);
}

int adopt_orphans(struct error *err)
{
	if (access(CHILDREN_PATH, R_OK))
		return error__system(err, "cannot watch over child processes: " CHILDREN_PATH);
	if (prctl(PR_SET_CHILD_SUBREAPER, 1))
		return error__system(err, "cannot watch over child processes");
	return 0;
}

pid_t next_child(FILE *children)
{
	char word[16];

	return children && fscanf(children, "%15s", word) == 1 ? (pid_t)strtol(word, NULL, 10) : 0;
}

pid_t find_child(pid_t except)
{
	FILE *children = fopen(CHILDREN_PATH, "re");
	pid_t child = next_child(children);

	if (child == except)
		child = next_child(children);
	if (children)
		fclose(children);
	return child;
}

/* Signals each child, with its group if it leads one. False if none could be signalled. */
static bool signal_children(int number)
{
	FILE *children = fopen(CHILDREN_PATH, "re");
	bool reached = false;

	for (pid_t child; (child = next_child(children));)
		reached |= !kill(-child, number) || !kill(child, number);
	if (children)
		fclose(children);
	return reached;
}

/* Waits for the children that have ended. False once there is no other. */
static bool reap_children(void)
{
	pid_t child;

	do
		child = waitpid(-1, NULL, WNOHANG);
	while (child > 0);
	return !child;
}

void end_descendants(void)
{
	enum { GRACE_MS = 500, STEP_MS = 5 };

	signal_children(SIGINT);
	signal_children(SIGCONT);
	for (int waited = 0; waited < GRACE_MS && reap_children(); waited += STEP_MS)
		poll(NULL, 0, STEP_MS);
	/* When a child dies, its own children become ours. */
	while (reap_children() && signal_children(SIGKILL))
		poll(NULL, 0, STEP_MS);
}
