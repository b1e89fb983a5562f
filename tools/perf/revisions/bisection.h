/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the commits at which a cost changed. Documentation/perfdelta-bisect.adoc has the method. */
#pragma once

#include "revisions/checkouts.h"

/* One comparison of the cost that is followed. The figures are shares of the old side's total. */
struct observation {
	double difference, low, high;
	bool is_clear;
	double old, total; /* The cost on the old side, and that side's total. */
};

/* What a comparison is for, which decides how many runs it needs. */
enum probe_purpose {
	PROBE_CHANGE, /* Whether the cost changed at all. */
	PROBE_SIDE, /* Whether it changed by nothing or by the expected difference. */
	PROBE_CONFIRM, /* As PROBE_CHANGE, for a commit and its parent. */
};

struct probe_request {
	const char *folders[2];
	enum probe_purpose purpose;
	double expected; /* The difference that is being sought. */
};

struct bisection_opts {
	struct checkouts *checkouts;
	/* Fails with -ECHILD if a command does. */
	int (*measure)(const struct probe_request *request, struct observation *observation,
		       void *context, struct error *err);
	/* The latest comparison has confirmed the largest step so far. */
	void (*confirmed)(void *context);
	void (*announce)(const char *what); /* May be NULL. */
	void *context;
	uint64_t deadline; /* In clock__milliseconds(); 0 for none. */
};

struct described_commit {
	struct commit commit;
	char *subject;
};

/* A change of the cost, and where it came. */
struct bisection_step {
	VECTOR(struct described_commit)
	commits; /* The guilty one, or all candidates, oldest first. */
	double probability; /* That it is one of those. */
	double difference; /* In the cost's unit. */
	bool is_confirmed; /* The commit before them was compared with the last of them. */
	double order;
};

struct measured_commit {
	struct described_commit described;
	double order; /* Its place in the history. */
	double cost; /* The mean over its comparisons. NAN if it was skipped. */
	unsigned int nr_comparisons;
	char *failure; /* Why it was skipped. */
};

/* All zeros has found nothing. */
struct bisection {
	char *subject; /* What was followed, in words. The caller sets it and the unit. */
	struct {
		char *name;
		unsigned int decimals;
	} unit;
	VECTOR(struct bisection_step) steps; /* The oldest first. */
	VECTOR(struct measured_commit) measured; /* The same. */
	size_t nr_builds, nr_runs;
	bool ran_out_of_time;
};

/* @history has the good commit first and the bad one last, and @ends is the comparison of those. */
int bisection__run(struct bisection *bisection, const struct commits *history,
		   const struct observation *ends, const struct bisection_opts *opts,
		   struct error *err);
/* Whether every step has been traced to one commit. */
bool bisection__is_conclusive(const struct bisection *bisection);
/* That all steps are where they are said to be. */
double bisection__probability(const struct bisection *bisection);
void bisection__exit(struct bisection *bisection);
