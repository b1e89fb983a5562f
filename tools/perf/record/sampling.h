/* SPDX-License-Identifier: GPL-2.0 */
/* What perf records beyond what the user asked for, and how densely. Both sides get the same. */
#pragma once

#include "lib/error.h"
#include "lib/strlist.h"

struct sampling_opts {
	struct strlist perf_args; /* The user's, which have the last word. */
	bool no_stacks, no_waits;
	bool needs_stacks; /* Where stack dumps cannot be had, frame pointers must do. */
	bool two_at_once; /* Two recorders must fit in the memory that the user may lock. */
};

/* What one run of a command took, in seconds. */
struct workload {
	double wall, cpu;
	double nr_switches; /* NAN if they were not counted. */
};

struct sampling {
	const struct sampling_opts *opts;
	struct strlist default_events; /* perf's own choice, if the user made none. */
	bool follows_children;
	bool user_callchains; /* The kernel refuses to give its own frames. */
	bool dumps_stacks, records_switches;
	bool samples_switches; /* With WAIT_STACKS_EVENT, so that each wait has a stack. */
	bool chooses_clock; /* CLOCK_MONOTONIC, which the times in a jitdump are on. */
	bool chooses_rate;
	double rate; /* Samples a second of a running thread. */
	unsigned int switch_period; /* Sample one switch in so many. 0 lets the kernel adapt it. */
	size_t buffer_size; /* For each processor, in bytes. 0 for the default of perf. */
};

/* Records an empty command with @args. Returns a descriptor of the recording, or -errno. */
typedef int trial_recorder(const struct strlist *args, void *context, struct error *err);

/* Finds out by trials what perf and the kernel allow. Borrows @opts. */
int sampling__init(struct sampling *sampling, const struct sampling_opts *opts,
		   trial_recorder *record, void *context, struct error *err);
/* Lowers the rates to suit the heavier command and the buffers. Says what it had to give up. */
void sampling__fit(struct sampling *sampling, const struct workload workloads[2],
		   struct strlist *warnings);
/* For perf record. The caller frees the list. */
struct strlist sampling__args(const struct sampling *sampling);
void sampling__exit(struct sampling *sampling);
