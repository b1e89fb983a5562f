/* SPDX-License-Identifier: GPL-2.0 */
/* Records two commands, a pair of runs at a time, in an order that favours neither. */
#pragma once

#include "record/sampling.h"

enum { MAX_RUNS = 400 }; /* For each side. */

struct experiment_side {
	const char *command;
	const char *prepare; /* To run before each run, or NULL. */
	const char *folder; /* Where both are run. NULL for our own. */
};

struct experiment_opts {
	struct experiment_side sides[2]; /* The old one and the new one. */
	unsigned int nr_warmups; /* For each side. */
	unsigned int max_runs; /* For each side. */
	struct sampling_opts sampling;
	bool interleave; /* The two runs of a pair take turns. */
	const char *keep; /* A folder to leave the recordings in, or NULL. */
	bool show_output;
	/* Called before each run, and with a NULL @what at the end. May be NULL. */
	void (*progress)(const char *what, unsigned int done, unsigned int total);
};

/* Runs are numbered from 0 on each side. The caller frees the name. */
char *experiment_opts__run_name(const struct experiment_opts *opts, int side, unsigned int run);

/* Takes over the descriptor of a finished recording, before anything else is run. */
typedef int recording_consumer(int side, int recording, void *context, struct error *err);

/*
 * While an experiment exists, the signals that end us are held. If one comes, the call in progress
 * fails, and experiment__delete() ends the program once no child process is left.
 */
struct experiment;

/* Borrows @opts. Fails at once if perf will not work: then it fills @err and returns NULL. */
struct experiment *experiment__new(const struct experiment_opts *opts, recording_consumer *consume,
				   void *context, struct error *err);
void experiment__delete(struct experiment *experiment); /* Accepts NULL. */
DEFINE_SCOPED(experiment)

/* Records a run of each side, after the warm-up if it is the first. @goal is for the progress. */
int experiment__add_pair(struct experiment *experiment, unsigned int goal, struct error *err);
const struct strlist *experiment__warnings(const struct experiment *experiment);
