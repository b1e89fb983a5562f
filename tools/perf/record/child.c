// SPDX-License-Identifier: GPL-2.0
#include "record/child.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/alloc.h"

int lift_fd(int fd)
{
	int lifted = fd < 0 ? fd : fcntl(fd, F_DUPFD_CLOEXEC, NR_CHILD_FDS);

	if (fd >= 0)
		close(fd);
	return lifted;
}

int supervisor__init(struct supervisor *supervisor, struct error *err)
{
	static const int ending[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE };
	sigset_t held;

	sigemptyset(&held);
	sigaddset(&held, SIGCHLD);
	for (size_t i = 0; i < ARRAY_SIZE(ending); i++) {
		struct sigaction action;

		/* Under nohup, a hang-up is none of our business. */
		if (!sigaction(ending[i], NULL, &action) && action.sa_handler != SIG_IGN)
			sigaddset(&held, ending[i]);
	}
	signal(SIGCHLD, SIG_DFL);
	*supervisor = (struct supervisor){ .signals = signalfd(-1, &held, SFD_CLOEXEC) };
	sigprocmask(SIG_BLOCK, &held, &supervisor->old_mask);
	if (supervisor->signals < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1))
		return error__system(err, "cannot watch over child processes");
	return 0;
}

/* Each one's children pass to us as it dies, even those that have left its process group. */
static void kill_descendants(void)
{
	AUTO_FREE char *path = xasprintf("/proc/self/task/%d/children", getpid());
	AUTO_FREE char *word = NULL;
	size_t size = 0;

	for (FILE *children; (children = fopen(path, "re"));) {
		while (getdelim(&word, &size, ' ', children) > 1)
			kill((pid_t)strtol(word, NULL, 10), SIGKILL);
		fclose(children);
		if (wait(NULL) < 0)
			return;
	}
}

void supervisor__exit(struct supervisor *supervisor)
{
	if (supervisor->caught) {
		kill_descendants();
		raise(supervisor->caught);
	}
	if (supervisor->signals >= 0)
		close(supervisor->signals);
	prctl(PR_SET_CHILD_SUBREAPER, 0);
	sigprocmask(SIG_SETMASK, &supervisor->old_mask, NULL);
}

pid_t supervisor__spawn(const struct supervisor *supervisor, char *const *argv,
			const int fds[NR_CHILD_FDS])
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
	posix_spawnattr_setsigmask(&attributes, &supervisor->old_mask);
	posix_spawnattr_setsigdefault(&attributes, &defaults);
	/* In a group of its own, so that Ctrl-C comes to us alone and is taken for no failure. */
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
						      POSIX_SPAWN_SETSIGDEF);

	int failure = posix_spawnp(&child, argv[0], &actions, &attributes, argv, environ);

	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return failure ? -failure : child;
}

/* Lets the group tidy up, as it would after Ctrl-C, but not for long. */
static void interrupt_group(pid_t leader)
{
	enum { GRACE_STEPS = 50, STEP_MS = 10 };

	kill(-leader, SIGINT);
	for (int step = 0; step < GRACE_STEPS && !waitpid(leader, NULL, WNOHANG); step++)
		poll(NULL, 0, STEP_MS);
	kill(-leader, SIGKILL);
}

int supervisor__wait(struct supervisor *supervisor, pid_t child, int fd, int *status)
{
	struct pollfd watched[] = { { supervisor->signals, POLLIN, 0 }, { fd, POLLIN, 0 } };
	struct signalfd_siginfo info;

	for (;;) {
		if (poll(watched, ARRAY_SIZE(watched), -1) < 0)
			continue;
		if (watched[1].revents)
			return 1;
		if (read(supervisor->signals, &info, sizeof(info)) != sizeof(info))
			continue;
		if (info.ssi_signo != SIGCHLD) {
			supervisor->caught = (int)info.ssi_signo;
			interrupt_group(child);
			return -EINTR;
		}
		if (waitpid(child, status, WNOHANG) == child)
			return 0;
	}
}
