/* SPDX-License-Identifier: GPL-2.0 */
/* One shell command, timed, and recorded by the system's perf if so wished. */
#pragma once

#include "lib/strlist.h"
#include "record/child.h"

struct shell_job {
	const char *command;
	const char *role; /* For messages: "the old command". */
	bool show_output; /* On our standard error. Else it is only quoted if the command fails. */
	const struct strlist *perf_args; /* For perf record. NULL to run the command bare. */
	int recording; /* An empty file for perf to write to; see lift_fd(). */
};

/* Gives the wall time of the command alone, without perf's start and end. */
int shell_job__run(const struct shell_job *job, struct supervisor *supervisor, double *seconds,
		   struct error *err);

/* A file with no name, so that nothing is left however we end. Fit for supervisor__spawn(). */
int open_scratch_file(struct error *err);
