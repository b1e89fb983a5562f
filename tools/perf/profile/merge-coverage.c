// SPDX-License-Identifier: GPL-2.0
#include "profile/merge-coverage.h"

struct event_coverage event_coverage__of_periods(struct event_coverage coverage, double periods)
{
	double sampled = periods * (coverage.period_factor ?: 1);
	double share = coverage.sampled ? sampled / coverage.sampled : 1;

	coverage.sampled = sampled;
	coverage.lost *= share;
	coverage.throttled *= share;
	coverage.multiplexed *= share;
	return coverage;
}

void event_coverage__add(struct event_coverage *sum, const struct event_coverage *part)
{
	if (!sum->sampled)
		sum->rate = part->rate;
	else if (part->sampled && (!sum->rate || !part->rate))
		sum->rate = 0;
	else
		sum->rate +=
			(part->rate - sum->rate) * part->sampled / (sum->sampled + part->sampled);
	sum->sampled += part->sampled;
	sum->lost += part->lost;
	sum->throttled += part->throttled;
	sum->multiplexed += part->multiplexed;
}

void event_coverage__extend(struct event_coverage *coverage, double nr_recorded, double nr_runs)
{
	double whole = coverage->sampled + event_coverage__missed(coverage);

	coverage->multiplexed += whole * (nr_runs - nr_recorded) / nr_recorded;
}

/* 0 is unknown. */
static uint64_t earlier(uint64_t a, uint64_t b)
{
	return a && b ? min(a, b) : max(a, b);
}

void run_coverage__add(struct run_coverage *sum, const struct run_coverage *part)
{
	sum->date = earlier(sum->date, part->date);
	if (sum->host == part->host && sum->last_time && part->last_time) {
		sum->first_time = min(sum->first_time, part->first_time);
		sum->last_time = max(sum->last_time, part->last_time);
	} else {
		sum->first_time = sum->last_time = 0; /* Each host has a clock of its own. */
	}
	if (sum->host != part->host)
		sum->host = 0;
	/* One such part is enough to make the wall time too short. */
	sum->interleaved |= part->interleaved;
	if (sum->times.wall && part->times.wall) {
		sum->times.wall += part->times.wall;
		sum->times.user += part->times.user;
		sum->times.system += part->times.system;
	} else {
		sum->times = (struct command_times){ 0 };
	}
}
