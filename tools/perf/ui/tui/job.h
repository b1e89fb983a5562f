/* SPDX-License-Identifier: GPL-2.0 */
/* Another command of this program, run as a child that cannot reach the terminal. */
#pragma once

#include <sys/types.h>

#include "lib/error.h"
#include "lib/strlist.h"
#include "lib/vector.h"

/* A job that writes more than either is stopped. */
#define JOB_MAX_LINES 500000
#define JOB_MAX_MIB 32

/* One stream. Tabs become blanks and very long lines are broken; the text still needs escaping. */
struct capture {
	int fd; /* -1 after its end. */
	struct strlist lines;
	VECTOR(char) unfinished;
};

enum job_state { JOB_RUNNING, JOB_ENDED, JOB_STOPPED, JOB_OVERFLOWED };

struct job {
	pid_t pid;
	enum job_state state;
	int status; /* As wait() gives it. */
	struct capture output, messages;
	size_t size;
};

/* Runs "perfdelta @args", without a shell. On failure fills @err and returns NULL. */
struct job *job__new(const struct strlist *args, struct error *err);
/* Stops it first. Accepts NULL. */
void job__delete(struct job *job);
DEFINE_SCOPED(job)

/* Takes in what it has written, waiting up to @timeout_ms. Returns whether anything changed. */
bool job__poll(struct job *job, int timeout_ms);
/* Kills it and the processes that it started, unless it has ended. */
void job__stop(struct job *job);
