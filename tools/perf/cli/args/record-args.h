/* SPDX-License-Identifier: GPL-2.0 */
/* How commands are built, run and recorded: the options that run and bisect share. */
#pragma once

#include "cli/analysis.h"
#include "record/experiment.h"
#include "revisions/checkouts.h"

enum { DEFAULT_MAX_RUNS = 40 };

struct record_args {
	struct analysis analysis; /* First, so that ANALYSIS_PART() holds for this too. */
	struct experiment_opts experiment;
	struct strlist prepare;
	const char *build;
	unsigned int max_runs; /* These two are 0 unless they were given. */
	double max_time;
	bool frame_pointers;
};

#define DEFAULT_RECORD_ARGS ((struct record_args){ .experiment.nr_warmups = 1 })

extern const struct option_group record_options;
/* For a number of runs, and for a number above 0. */
option_setter record_args__set_count, record_args__set_positive;

int record_args__check(const struct record_args *args, struct error *err);
/* Fills in the experiment, but for its max_runs. Borrows the two commands. */
void record_args__plan(struct record_args *args, const char *old, const char *new);
/* When --max-time will have passed, counted from now. 0 without it. */
uint64_t record_args__deadline(const struct record_args *args);
int record_args__open_checkouts(struct record_args *args, struct checkouts *checkouts,
				struct error *err);
void record_args__exit(struct record_args *args);
