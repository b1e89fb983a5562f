// SPDX-License-Identifier: GPL-2.0
#include "ui/pager.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define DEFAULT_PAGER "command -v less >/dev/null && exec less || exec cat"

/* The shell's exit status for a command that it could not run, or not find. */
enum { SHELL_CANNOT_RUN = 126, SHELL_CANNOT_FIND = 127 };

bool pager__open(struct pager *pager)
{
	const char *command = getenv("PERF_PAGER") ?: getenv("PAGER") ?: DEFAULT_PAGER;

	*pager = (struct pager){ .command = command };
	if (!isatty(STDOUT_FILENO) || !*command || !strcmp(command, "cat"))
		return false;

	/* Quit if it fits one screen, pass colours, scroll sideways, leave it on the screen. */
	setenv("LESS", "FRSX", false);
	pager->input = popen(command, "we"); /* NOLINT(cert-env33-c): $PAGER is a shell command. */
	if (!pager->input)
		return false;

	/* The terminal is the pager's now: it gets Ctrl-C, and may leave before it has read all. */
	pager->on_interrupt = signal(SIGINT, SIG_IGN);
	pager->on_broken_pipe = signal(SIGPIPE, SIG_IGN);
	return true;
}

int pager__close(struct pager *pager, struct error *err)
{
	int status;

	/* Without this, pclose() would report a failed write in place of the pager's status. */
	fflush(pager->input);
	status = pclose(pager->input);
	signal(SIGINT, pager->on_interrupt);
	signal(SIGPIPE, pager->on_broken_pipe);

	if (WIFEXITED(status) &&
	    (WEXITSTATUS(status) == SHELL_CANNOT_RUN || WEXITSTATUS(status) == SHELL_CANNOT_FIND))
		return error__set(
			err, -ENOENT,
			"cannot run the pager '%s'; set PERF_PAGER to another, or use --no-pager",
			pager->command);
	return 0;
}
