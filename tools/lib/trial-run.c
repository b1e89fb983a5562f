// SPDX-License-Identifier: GPL-2.0
#include "lib/trial-run.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/macros.h"

/* A crash must run no handler of ours, print nothing and leave no core. */
static void prepare_to_die(unsigned int milliseconds)
{
	static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPROF };
	struct itimerval limit = { .it_value = { milliseconds / 1000,
						 milliseconds % 1000 * 1000L } };
	sigset_t blocked;

	/* The browsers' threads block every signal, and a child inherits that. */
	sigprocmask(SIG_SETMASK, NULL, &blocked);
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		signal(faults[i], SIG_DFL);
		sigdelset(&blocked, faults[i]);
	}
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	close(STDOUT_FILENO);
	close(STDERR_FILENO);
	prctl(PR_SET_DUMPABLE, 0);
	setitimer(ITIMER_PROF, &limit, NULL);
}

bool survives_trial_run(void (*function)(void *context), void *context, unsigned int milliseconds)
{
	char word = 0;
	int ends[2];

	/* The answer comes by pipe, since an ignored SIGCHLD would lose an exit status. */
	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK))
		return true;

	pid_t child = fork();

	if (!child) {
		prepare_to_die(milliseconds);
		function(context);
		_exit(write(ends[1], &word, 1) != 1);
	}
	while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
		;

	bool survived = child < 0 || read(ends[0], &word, 1) == 1;

	close(ends[0]);
	close(ends[1]);
	return survived;
}
