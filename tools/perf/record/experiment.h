/* SPDX-License-Identifier: GPL-2.0 */
/* Records two commands several times each, in an order that favours neither. */
#pragma once

#include "lib/error.h"
#include "lib/strlist.h"

enum { MAX_RUNS = 400 }; /* For each side. Every run holds a file descriptor. */

struct experiment_opts {
	const char *commands[2]; /* The old one and the new one. */
	const char *prepare[2]; /* To run before each of their runs, or NULL. */
	unsigned int nr_runs, nr_warmups; /* For each side. */
	struct strlist perf_args;
	const char *keep; /* A folder to leave the recordings in, or NULL. */
	bool show_output;
	/* Called before each run, and with a NULL @what at the end. May be NULL. */
	void (*progress)(const char *what, unsigned int done, unsigned int total);
};

/* Runs are numbered from the old side's first to the new side's last. The caller frees the name. */
char *experiment_opts__run_name(const struct experiment_opts *opts, unsigned int index);

/* All zeros is empty. */
struct experiment {
	int *fds; /* By run: its recording, which ends with the command's times. */
	unsigned int nr_runs;
};

/* An interrupt ends the program, once no child process and no unfinished recording is left. */
int experiment__run(struct experiment *experiment, const struct experiment_opts *opts,
		    struct error *err);
void experiment__exit(struct experiment *experiment);
