/* SPDX-License-Identifier: GPL-2.0 */
/* How changes are judged: the options of -c change and of the gate. */
#pragma once

#include "lib/error.h"
#include "stats/noise.h"

enum fail_on { FAIL_ON_TOTAL = 1, FAIL_ON_ROWS = 2, FAIL_ON_WALL = 4 };

/* All zeros is the default. */
struct change_opts {
	enum normalize normalize;
	VECTOR(double) work; /* None, one for each side, or one for each input. */
	const char *work_unit;
	bool has_gate;
	double fail_above; /* A percentage of the baseline's total. */
	unsigned int fail_on; /* enum fail_on; 0 for all. */
	bool inputs_are_filtered; /* By time, processor, process or thread. */
	unsigned int nr_looks; /* If more runs may follow, sequential__nr_looks(). Otherwise 0. */
	const char *checkouts; /* If set, each side was built in a folder in this one. */
	bool brief; /* Keep only a few of the unclear rows. */
};

int change_opts__parse_work(struct change_opts *opts, const char *text, struct error *err);
int change_opts__parse_gate(struct change_opts *opts, const char *text, struct error *err);
int change_opts__parse_fail_on(struct change_opts *opts, const char *text, struct error *err);
int change_opts__check(const struct change_opts *opts, size_t nr_inputs, size_t nr_sides,
		       struct error *err);
void change_opts__exit(struct change_opts *opts);

/* Whether one was given that only -c change obeys. */
static inline bool change_opts__need_method(const struct change_opts *opts)
{
	return opts->work.len || opts->normalize != NORMALIZE_AUTO;
}

static inline bool change_opts__fails_on(const struct change_opts *opts, enum fail_on subject)
{
	return !opts->fail_on || opts->fail_on & subject;
}
