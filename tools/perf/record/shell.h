/* SPDX-License-Identifier: GPL-2.0 */
/* One shell command, timed and recorded by the system's perf if so wished. */
#pragma once

#include "lib/strlist.h"
#include "record/baton.h"

struct shell_job {
	const char *command;
	const char *role; /* For messages: "the old command". */
	bool show_output; /* On our standard error. Else it is only quoted if the command fails. */
	const struct strlist *perf_args; /* For perf record. NULL to run the command bare. */
	int recording; /* An empty file for perf's data and the command's times; see lift_fd(). */
	bool may_leave_processes; /* Else the job lasts until the last of them has ended. */
	bool is_ours; /* The user did not write it, so a message does not quote it. */
	const char *folder; /* Where it runs. NULL for our own. */
};

/* -EPERM if the kernel does not let perf record. */
int shell_job__run(const struct shell_job *job, struct supervisor *supervisor, struct error *err);
/* What shell_job__run() does inside its keeper. The command runs only while it has @baton. */
int shell_job__run_in_keeper(const struct shell_job *job, const struct keeper *keeper,
			     struct baton *baton, struct error *err);
