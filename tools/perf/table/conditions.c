// SPDX-License-Identifier: GPL-2.0
#include "table/conditions.h"

#include <math.h>

/* The standard error of an estimate of missed cost, as a share of that estimate. */
#define MISSED_COST_ERROR 0.15
/* The seconds that a sample takes from the program in a virtual machine, where it is dearest. */
#define SAMPLE_OVERHEAD 8e-6
#define NOTABLE_OVERHEAD 0.02
/* A date may be only that of a file, so a smaller gap between dates shows nothing. */
#define LEAST_DATE_GAP 60.0

/* In seconds. It ends at 0 if the time of any run is unknown. */
struct time_span {
	double start, end;
};

static struct time_span hists__span(const struct hists *hists, bool by_date)
{
	struct time_span span = { INFINITY, 0 };

	vector__for_each(&hists->runs, run) {
		const struct run_coverage *coverage = &run->profile->coverage;
		uint64_t start = by_date ? coverage->date : coverage->first_time;
		uint64_t end = by_date ? coverage->date : coverage->last_time;

		if (!end)
			return (struct time_span){ 0 };
		span.start = fmin(span.start, (double)start / 1e9);
		span.end = fmax(span.end, (double)end / 1e9);
	}
	return span;
}

/* From the middle of one to the middle of the other. 0 if they overlap or are unknown. */
static double time_span__gap(struct time_span a, struct time_span b)
{
	if (!a.end || !b.end || (a.start < b.end && b.start < a.end))
		return 0;
	return fabs((b.start + b.end) - (a.start + a.end)) / 2;
}

static const char *hist_run__host(const struct hist_run *run)
{
	return profile__string(run->profile, run->profile->coverage.host);
}

/* Whether one of its runs is known to come from a host on which @other never ran. */
static bool hists__has_own_host(const struct hists *hists, const struct hists *other)
{
	vector__for_each(&hists->runs, run) {
		bool is_shared = !*hist_run__host(run);

		for (size_t i = 0; !is_shared && i < other->runs.len; i++) {
			const char *host = hist_run__host(&other->runs.items[i]);

			is_shared = !*host || !strcmp(host, hist_run__host(run));
		}
		if (!is_shared)
			return true;
	}
	return false;
}

/* A recording's own clock starts again at each boot, so the dates are asked as well. */
static struct separation hists__separation(const struct hists *old, const struct hists *new)
{
	double by_clock = time_span__gap(hists__span(old, false), hists__span(new, false));
	double by_date = time_span__gap(hists__span(old, true), hists__span(new, true));
	struct separation separation = {
		.other_host = hists__has_own_host(old, new) || hists__has_own_host(new, old),
		.gap = fmax(by_clock, by_date >= LEAST_DATE_GAP ? by_date : 0),
	};

	separation.apart = separation.gap || separation.other_host;
	return separation;
}

static struct event_coverage hists__coverage(const struct hists *hists)
{
	struct event_coverage sum = { 0 };

	vector__for_each(&hists->runs, run) {
		event_coverage__add_costs(&sum, &run->coverage);
		sum.rate += run->coverage.rate / (double)hists->runs.len;
	}
	return sum;
}

/* Other events, such as page faults, do not grow with the time that sampling takes. */
static double conditions__sampling_overhead(const struct conditions *conditions,
					    const struct hists *old)
{
	double old_rate = conditions->sides[OLD].rate, new_rate = conditions->sides[NEW].rate;
	double overhead = fabs(new_rate - old_rate) * SAMPLE_OVERHEAD;

	if (!hists__measures_time(old) || !old_rate || !new_rate || overhead < NOTABLE_OVERHEAD)
		return 0;
	return overhead;
}

struct conditions conditions__of(const struct hists *old, const struct hists *new)
{
	struct conditions conditions = {
		.sides = { hists__coverage(old), hists__coverage(new) },
		.separation = hists__separation(old, new),
	};

	conditions.sampling_overhead = conditions__sampling_overhead(&conditions, old);
	/* The overhead is a bound, so it stands for two standard errors. */
	conditions.scaling_variance = square(log1p(conditions.sampling_overhead) / 2);
	for (int side = OLD; side <= NEW; side++) {
		double missed = event_coverage__missed(&conditions.sides[side]);

		if (missed)
			conditions.scaling_variance +=
				square(MISSED_COST_ERROR * missed /
				       (missed + conditions.sides[side].sampled));
	}
	return conditions;
}

double hist_run__divisor(const struct hist_run *run)
{
	return run_coverage__nr_runs(&run->profile->coverage) /
	       event_coverage__scale(&run->coverage);
}
