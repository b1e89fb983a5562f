/* SPDX-License-Identifier: GPL-2.0 */
/* How changes are judged: the options of -c change and of the gate. */
#pragma once

#include "lib/error.h"
#include "stats/noise.h"

/* All zeros is the default. */
struct change_opts {
	enum normalize normalize;
	VECTOR(double) work; /* None, one for each side, or one for each input. */
	const char *work_unit;
	const double *wall_seconds; /* By input, if the runs were timed. */
	bool has_gate;
	double fail_above; /* A percentage of the baseline's total. */
	bool brief; /* Keep only a few of the unclear rows. */
};

int change_opts__parse_work(struct change_opts *opts, const char *text, struct error *err);
int change_opts__parse_gate(struct change_opts *opts, const char *text, struct error *err);
int change_opts__check(const struct change_opts *opts, size_t nr_inputs, size_t nr_sides,
		       struct error *err);
void change_opts__exit(struct change_opts *opts);

/* Whether one was given that only -c change obeys. */
static inline bool change_opts__need_method(const struct change_opts *opts)
{
	return opts->work.len || opts->normalize != NORMALIZE_AUTO;
}
