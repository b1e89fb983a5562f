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

/* Pairing halves the degrees of freedom. With fewer pairs than these, that costs more than it
 * gains. */
enum { LEAST_PAIRS = 5, LEAST_INTERLEAVED_PAIRS = 3 };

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

struct started_run {
	uint64_t start;
	uint32_t run; /* The old ones first. */
};

static int started_run__cmp(const void *left, const void *right, void *unused)
{
	const struct started_run *a = left, *b = right;

	return compare(a->start, b->start) ?: compare(a->run, b->run);
}

/* The runs are paired if, taken two at a time in the order of time, one of each two is old. */
static uint32_t *hists__pair_runs(const struct hists *old, const struct hists *new)
{
	size_t nr_pairs = old->runs.len;
	AUTO_FREE struct started_run *order = xcalloc(2 * nr_pairs, sizeof(*order));
	AUTO_FREE uint32_t *partners = xcalloc(nr_pairs, sizeof(*partners));

	if (new->runs.len != nr_pairs)
		return NULL;
	for (uint32_t run = 0; run < 2 * nr_pairs; run++) {
		const struct hists *side = run < nr_pairs ? old : new;

		order[run] = (struct started_run){
			side->runs.items[run % nr_pairs].profile->coverage.first_time, run
		};
		if (!order[run].start)
			return NULL;
	}
	qsort_r(order, 2 * nr_pairs, sizeof(*order), started_run__cmp, NULL);
	for (const struct started_run *two = order; two < order + 2 * nr_pairs; two += 2) {
		uint32_t first = min(two[0].run, two[1].run), second = max(two[0].run, two[1].run);

		if (first >= nr_pairs || second < nr_pairs)
			return NULL;
		partners[first] = second;
	}
	return steal(partners);
}

static bool hists__is_interleaved(const struct hists *hists)
{
	vector__for_each(&hists->runs, run)
		if (!run->profile->coverage.interleaved)
			return false;
	return true;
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
		.interleaved = hists__is_interleaved(old) && hists__is_interleaved(new),
	};

	if (!conditions.separation.apart &&
	    old->runs.len >= (conditions.interleaved ? LEAST_INTERLEAVED_PAIRS : LEAST_PAIRS))
		conditions.partners = hists__pair_runs(old, new);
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
