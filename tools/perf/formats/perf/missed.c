// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/missed.h"

#include "session/event-name.h"

#define NSEC_PER_SEC 1000000000

/* The kernel never sets the timer of cpu-clock or task-clock to fewer nanoseconds. */
enum { MIN_TIMER_PERIOD = 10000 };

/*
 * An event's samples. A loss or a throttle has a time and a processor, but a buffer is shared by
 * all threads. So the missing share is worked out for the stretch that --time and --cpu choose,
 * and holds for whichever threads are kept.
 */
struct event_sums {
	struct cost kept, covered, all;
};

struct estimator {
	const struct perf_header *header;
	const struct session_gaps *gaps;
	const struct collector *collector;
	struct event_sums *sums; /* By event. */
	struct counter_totals *counters; /* By event. */
	double nr_sample_records;
	double losses_covered; /* As a share of all losses. -1 if they have no times. */
	bool has_hardware_event;
};

static bool estimator__covered(const struct estimator *estimator, uint64_t time, int32_t cpu)
{
	const struct collector *collector = estimator->collector;

	return sample_stream__covers(&collector->stream, time, cpu);
}

static double estimator__locate_losses(const struct estimator *estimator)
{
	double inside = 0, all = 0;

	vector__for_each(&estimator->gaps->losses.all, loss) {
		if (!loss->time)
			continue;
		all += (double)loss->count;
		if (estimator__covered(estimator, loss->time, loss->cpu))
			inside += (double)loss->count;
	}
	return all ? inside / all : -1;
}

static bool evsel__is_hardware(const struct evsel *evsel)
{
	return evsel->attr.type != PERF_TYPE_SOFTWARE && evsel->attr.type != PERF_TYPE_TRACEPOINT &&
	       evsel->attr.type != PERF_TYPE_BREAKPOINT;
}

static void estimator__sum(struct estimator *estimator, const struct profile *profile)
{
	vector__for_each(&profile->samples, sample)
		cost__add(&estimator->sums[sample->key.event].kept, &sample->cost);
	vector__for_each(&estimator->header->evlist.evsels, evsel) {
		struct event_sums *sums = &estimator->sums[evsel->index];
		const struct dropped_cost *dropped =
			hashmap__find(&estimator->collector->dropped, &evsel->index);

		sums->covered = sums->all = sums->kept;
		if (dropped) {
			cost__add(&sums->covered, &dropped->covered);
			cost__add(&sums->all, &dropped->all);
		}
		/* A group that is read together has one record for all its members. */
		if (!evsel__reads_counters(evsel) || evsel->leader == evsel->index)
			estimator->nr_sample_records += (double)sums->all.samples;
		estimator->has_hardware_event |= evsel__is_hardware(evsel);
	}
}

/* With -F and --no-period, perf takes the frequency for the period. */
static bool evsel__lacks_periods(const struct evsel *evsel)
{
	return evsel->attr.flags & ATTR_FREQ && !(evsel->attr.sample_type & PERF_SAMPLE_PERIOD) &&
	       !evsel__reads_counters(evsel);
}

static double estimator__mean_period(const struct estimator *estimator, const struct evsel *evsel)
{
	const struct cost *all = &estimator->sums[evsel->index].all;

	return (double)all->period / (double)all->samples;
}

/* The nanoseconds between the samples of a clock event, whatever their periods say. */
static double estimator__timer_period(const struct estimator *estimator, const struct evsel *evsel)
{
	double interval = cadence__interval(&estimator->gaps->cadence, evsel->index);
	double recorded = estimator__mean_period(estimator, evsel);
	uint64_t frequency = evsel->attr.flags & ATTR_FREQ ? evsel->attr.sample_period : 0;
	uint64_t asked = frequency ? NSEC_PER_SEC / frequency : 0;
	/* Samples that came faster than the timer's limit allows were not held to it. */
	bool is_timer = interval < 0 || interval >= MIN_TIMER_PERIOD / 2.0;

	if (!evsel__lacks_periods(evsel) && (recorded >= MIN_TIMER_PERIOD || !is_timer))
		return recorded;
	/* This also mends the period of 1 that some old kernels record with -F. */
	return (double)max(asked, (uint64_t)MIN_TIMER_PERIOD);
}

static double estimator__period_factor(const struct estimator *estimator, const struct evsel *evsel)
{
	if (!evsel__is_clock(evsel) || evsel__reads_counters(evsel))
		return 0;

	double factor = estimator__timer_period(estimator, evsel) /
			estimator__mean_period(estimator, evsel);

	return factor == 1 ? 0 : factor;
}

static double estimator__rate(const struct estimator *estimator, const struct evsel *evsel)
{
	if (evsel__reads_counters(evsel))
		evsel = &estimator->header->evlist.evsels.items[evsel->leader];
	if (evsel__is_clock(evsel) && estimator->sums[evsel->index].all.period)
		return NSEC_PER_SEC / estimator__timer_period(estimator, evsel);
	if (evsel->attr.flags & ATTR_FREQ)
		return (double)evsel->attr.sample_period;

	double interval = cadence__interval(&estimator->gaps->cadence, evsel->index);

	/* Events such as page faults come in bursts, whose rate says little. */
	return evsel__is_hardware(evsel) && interval > 0 ? NSEC_PER_SEC / interval : 0;
}

/* Each kind of missing cost is worked out for one unit of the cost that is known. */
static double estimator__lost(const struct estimator *estimator, const struct evsel *evsel)
{
	const struct event_sums *sums = &estimator->sums[evsel->index];

	/* The next reading of a counter includes what the lost samples would have shown. */
	if (evsel__reads_counters(evsel)) {
		if (estimator->collector->stream.times.len)
			return 0;
		return estimator->counters[evsel->index].overwritten / (double)sums->all.period;
	}

	double lost = losses__of_event(&estimator->gaps->losses, &estimator->header->evlist, evsel,
				       (double)sums->all.samples, estimator->nr_sample_records);

	if (estimator->losses_covered < 0)
		return lost / (double)sums->all.samples;
	return lost * estimator->losses_covered / (double)sums->covered.samples;
}

/* Since Linux 6.16 a group is stopped as a whole, and only its leader has the records. */
static bool perf_env__throttles_groups(const struct perf_env *env)
{
	return env->os_release && strverscmp(env->os_release, "6.16") >= 0;
}

/* An event's cost per nanosecond, where the way that it was sampled tells that; else 0. */
static double estimator__pace(const struct estimator *estimator, const struct evsel *evsel)
{
	if (evsel__is_clock(evsel))
		return 1;
	if (!(evsel->attr.flags & ATTR_FREQ))
		return 0;
	return estimator__mean_period(estimator, evsel) * (double)evsel->attr.sample_period /
	       NSEC_PER_SEC;
}

static double estimator__throttled(const struct estimator *estimator, const struct evsel *evsel)
{
	const struct throttles *throttles = &estimator->gaps->throttles;
	const struct event_throttles *event = hashmap__find(&throttles->events, &evsel->index);

	if (!event && perf_env__throttles_groups(&estimator->header->env)) {
		evsel = &estimator->header->evlist.evsels.items[evsel->leader];
		event = hashmap__find(&throttles->events, &evsel->index);
	}

	const struct event_sums *sums = &estimator->sums[evsel->index];

	if (!event || !sums->covered.period || !sums->all.period)
		return 0;

	double factor = estimator__period_factor(estimator, evsel) ?: 1, cost = 0;
	struct throttle_model model = throttle_model__fit(event, (double)sums->all.period * factor,
							  estimator__pace(estimator, evsel));

	vector__for_each(&event->all, throttle)
		if (estimator__covered(estimator, throttle->time, throttle->cpu))
			cost += throttle_model__cost(&model, throttle);
	return cost / ((double)sums->covered.period * factor);
}

static double estimator__multiplexed(const struct estimator *estimator, const struct evsel *evsel)
{
	const struct counter_totals *times = &estimator->counters[evsel->index];
	AUTO_FREE char *core_kind = evsel__core_kind(evsel, estimator->header);

	/* On a hybrid processor, it also waits while another kind of core counts the same thing. */
	if (*core_kind)
		return 0;
	/* Only the processor's counters are scarce. A software event may be in a group with one. */
	if (!estimator->has_hardware_event || !times->running || times->enabled <= times->running)
		return 0;
	return times->enabled / times->running - 1;
}

static struct event_coverage estimator__event(const struct estimator *estimator,
					      const struct evsel *evsel)
{
	const struct event_sums *sums = &estimator->sums[evsel->index];
	struct event_coverage coverage = { 0 };

	if (!sums->kept.period || !sums->covered.period || !sums->all.period)
		return coverage;
	coverage.period_factor = estimator__period_factor(estimator, evsel);
	coverage.rate = estimator__rate(estimator, evsel);
	coverage.sampled = (double)sums->kept.period * (coverage.period_factor ?: 1);
	coverage.lost = coverage.sampled * estimator__lost(estimator, evsel);
	coverage.throttled = coverage.sampled * estimator__throttled(estimator, evsel);
	coverage.multiplexed = (coverage.sampled + coverage.lost + coverage.throttled) *
			       estimator__multiplexed(estimator, evsel);
	return coverage;
}

/* The time of day at @time on the recording's clock. @end is the time of its last sample. */
static uint64_t perf_env__date(const struct perf_env *env, uint64_t time, uint64_t end)
{
	uint64_t written = (uint64_t)env->written.tv_sec * NSEC_PER_SEC + env->written.tv_nsec;

	if (env->reference_date)
		return env->reference_date + (time ? time - env->reference_time : 0);
	return written > end - time ? written - (end - time) : 0;
}

static void profile__add_run_coverage(struct profile *profile, const struct perf_env *env,
				      const struct collector *collector)
{
	struct run_coverage *run = &profile->coverage;

	run->host = env->hostname ? pool__add_string(&profile->strings, env->hostname) : 0;
	run->first_time = min(collector->first_time, collector->last_time);
	run->last_time = collector->last_time;
	run->date = perf_env__date(env, run->first_time,
				   max(collector->last_time, collector->last_dropped_time));
}

void profile__add_coverage(struct profile *profile, const struct collector *collector)
{
	const struct session *session = collector->stream.session;
	const struct perf_header *header = session__header(session);
	const struct evlist *evlist = &header->evlist;
	AUTO_FREE struct event_sums *sums = xcalloc(evlist->evsels.len, sizeof(*sums));
	AUTO_FREE struct counter_totals *counters =
		counters__totals(session__counters(session), evlist);
	struct estimator estimator = { header, session__gaps(session), collector, sums,
				       .counters = counters };

	estimator__sum(&estimator, profile);
	estimator.losses_covered = estimator__locate_losses(&estimator);
	vector__for_each(&evlist->evsels, evsel) {
		struct profile_event *event = &profile->events.items[evsel->index];

		event->coverage = estimator__event(&estimator, evsel);
		if (event->coverage.sampled && evsel__lacks_periods(evsel) &&
		    !evsel__is_clock(evsel))
			strlist__printf(&profile->warnings,
					"%s: %s was sampled at a frequency and without periods, so "
					"its figures follow the running time and are not counts of "
					"the event. Record without --no-period",
					profile->path, profile__string(profile, event->name));
	}
	profile__add_run_coverage(profile, &header->env, collector);
}
