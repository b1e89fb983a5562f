/* SPDX-License-Identifier: GPL-2.0 */
/* What an input's samples missed, and where and when it was recorded. All zeros is unknown. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The costs are in the event's true unit, such as real nanoseconds, and add up across runs. */
struct event_coverage {
	double sampled; /* The cost that the samples stand for. */
	double lost; /* The cost of the samples that the kernel had to drop. */
	double throttled; /* The cost while the kernel had stopped sampling. */
	double multiplexed; /* The cost while another event had the counter. */
	/* What a recorded period must be multiplied by to be true. 0 if it is true already. */
	double period_factor;
	double rate; /* Samples a second of a running thread. */
};

static inline double event_coverage__missed(const struct event_coverage *coverage)
{
	return coverage->lost + coverage->throttled + coverage->multiplexed;
}

static inline void event_coverage__add_costs(struct event_coverage *sum,
					     const struct event_coverage *part)
{
	sum->sampled += part->sampled;
	sum->lost += part->lost;
	sum->throttled += part->throttled;
	sum->multiplexed += part->multiplexed;
}

/* What a sum of recorded periods must be multiplied by to estimate the whole cost. */
static inline double event_coverage__scale(const struct event_coverage *coverage)
{
	double missed =
		coverage->sampled ? event_coverage__missed(coverage) / coverage->sampled : 0;

	return (coverage->period_factor ?: 1) * (1 + missed);
}

/* What the operating system charged to a command and all its processes, in nanoseconds. */
struct command_times {
	uint64_t wall, user, system;
};

struct run_coverage {
	uint32_t host; /* An id in the profile's strings. */
	uint32_t nr_summed; /* The runs that were summed into it. 0 is one. */
	/* Of the first and the last sample, on the recording's own clock, which starts at boot. */
	uint64_t first_time, last_time;
	uint64_t date; /* When it started, in nanoseconds since 1970. */
	/* It took turns with another command. A turn in which it was stopped is in none of its
	 * times. */
	bool interleaved;
	struct command_times times; /* Only `perfdelta run` measures them. They add up too. */
};

static inline unsigned int run_coverage__nr_runs(const struct run_coverage *coverage)
{
	return coverage->nr_summed ?: 1;
}
