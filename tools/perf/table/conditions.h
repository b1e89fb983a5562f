/* SPDX-License-Identifier: GPL-2.0 */
/* How two sides were recorded: what their samples missed, at what rate, and how far apart. */
#pragma once

#include "hist/hists.h"
#include "stats/noise.h"

struct conditions {
	struct event_coverage sides[2]; /* Summed over the runs, but the rate is their mean. */
	struct separation separation;
	uint32_t *partners; /* As in struct design. */
	bool interleaved; /* The two runs of each pair took turns on the processors. */
	/* The part of a run's cost that faster sampling may have added. 0 if it is too small. */
	double sampling_overhead;
	double scaling_variance; /* For struct noise_input. */
};

/* The caller frees `partners`. */
struct conditions conditions__of(const struct hists *old, const struct hists *new);
/* What to divide a run's periods by to get the whole cost of one execution. */
double hist_run__divisor(const struct hist_run *run);
