// SPDX-License-Identifier: GPL-2.0
#include "record/sampling.h"

#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

#include "formats/perf/wait-stacks.h"
#include "lib/alloc.h"
#include "lib/text.h"
#include "record/recorder.h"
#include "session/event-name.h"
#include "session/read-header.h"

/* Rates are in samples a second. The manual has the measurements behind these limits. */
enum {
	HIGHEST_RATE = 1500,
	RATE_WITH_MANY_SWITCHES = 1000,
	RATE_WITH_TOO_MANY_SWITCHES = 500,
	LOWEST_RATE = 10,
	HIGHEST_DUMPED_RATE = 10000, /* A user's rate above this gets no stack dumps unasked. */
	SAMPLES_PER_RUN = 30000,
	SWITCH_SAMPLE_RATE = 2000,
	HIGHEST_SWITCH_RATE = 10000, /* Above this, even counting the switches costs too much. */
	FEW_SWITCHES = 1000, /* So many cost little, however short the run is. */
	MOST_SWITCHES = 4000000,
};

enum {
	DUMP_SIZE = 8600, /* A sample with perf's default dump of 8 KiB. */
	DEFAULT_BUFFER = 512 << 10, /* perf's own, which every user may lock. */
	LARGEST_BUFFER = 8 << 20,
	ALL_BUFFERS = 256 << 20,
};

/* A buffer holds the samples of at least this many seconds, while perf waits for a processor. */
#define LEAST_BUFFERED_TIME 0.05

/* Each buffer takes a page more than its size. */
static size_t largest_buffer_within(size_t total, size_t smallest)
{
	size_t size = LARGEST_BUFFER, each = total / sysconf(_SC_NPROCESSORS_ONLN);

	while (size > smallest && size + getpagesize() > each)
		size /= 2;
	return size;
}

/*
 * Each process may lock as much as its limit. Beyond that, all of a user's processes share an
 * allowance that holds one set of perf's default buffers.
 */
static size_t largest_unprivileged_buffer(const struct sampling_opts *opts)
{
	struct rlimit limit = { 0 };

	getrlimit(RLIMIT_MEMLOCK, &limit);
	return largest_buffer_within(min(limit.rlim_cur, (rlim_t)ALL_BUFFERS),
				     opts->two_at_once ? DEFAULT_BUFFER / 4 : DEFAULT_BUFFER);
}

struct strlist sampling__args(const struct sampling *sampling)
{
	struct strlist args = { 0 };

	if (sampling->dumps_stacks)
		strlist__add(&args, "--call-graph=dwarf");
	else if (sampling->opts->needs_stacks)
		strlist__add(&args, "-g");
	if (sampling->records_switches)
		strlist__add(&args, "--switch-events");
	if (sampling->chooses_clock)
		strlist__add(&args, "--clockid=monotonic");
	if (sampling->chooses_rate)
		strlist__printf(&args, "--freq=%.0f", sampling->rate);
	if (sampling->buffer_size)
		strlist__printf(&args, "--mmap-pages=%zuK", sampling->buffer_size >> 10);
	vector__for_each(&sampling->opts->perf_args, arg)
		strlist__add(&args, *arg);
	if (sampling->user_callchains)
		strlist__add(&args, "--user-callchains");
	if (!sampling->samples_switches)
		return args;
	vector__for_each(&sampling->default_events, event)
		strlist__printf(&args, "--event=%s", *event);
	strlist__printf(&args, "--event=context-switches/%s=%u,name=" WAIT_STACKS_EVENT "/",
			sampling->switch_period ? "period" : "freq",
			sampling->switch_period ?: SWITCH_SAMPLE_RATE / 2);
	return args;
}

struct trial_recording {
	trial_recorder *record;
	void *context;
	struct window window;
	struct perf_header
		header; /* Of the latest recording. Without events if it is unreadable. */
};

static void trial_recording__exit(struct trial_recording *trial)
{
	perf_header__exit(&trial->header);
	window__exit(&trial->window);
}

static int trial_recording__make(struct trial_recording *trial, const struct sampling *sampling,
				 struct error *err)
{
	CLEANUP(strlist__exit) struct strlist args = sampling__args(sampling);
	CLEANUP(close_fd) int recording = trial->record(&args, trial->context, err);
	struct error ignored; /* Loading the runs will say what is wrong with them. */

	if (recording < 0)
		return recording;
	trial_recording__exit(trial);
	*trial = (struct trial_recording){ .record = trial->record, .context = trial->context };
	if (!window__open_fd(&trial->window, "", recording, &ignored))
		perf_header__read(&trial->header, &trial->window, &ignored);
	return 0;
}

/* Denied the kernel's samples, perf still asks for its frames, which some kernels refuse. */
static int sampling__try(struct sampling *sampling, struct trial_recording *trial,
			 struct error *err)
{
	int failure = trial_recording__make(trial, sampling, err);

	if (failure != -EPERM || sampling->user_callchains)
		return failure;
	sampling->user_callchains = true;
	return trial_recording__make(trial, sampling, err);
}

/* Infinite for an event that is sampled by its count, such as a tracepoint. */
static double evsel__rate(const struct evsel *evsel)
{
	if (evsel->attr.flags & ATTR_FREQ)
		return (double)evsel->attr.sample_period;
	if (evsel__is_clock(evsel) && evsel->attr.sample_period)
		return 1e9 / (double)evsel->attr.sample_period;
	return INFINITY;
}

static bool evsel__samples_switches(const struct evsel *evsel, const struct perf_header *header)
{
	AUTO_FREE char *name = evsel__name(evsel, header);

	return starts_with(name, "sched:sched_switch") ||
	       (evsel->attr.type == PERF_TYPE_SOFTWARE &&
		evsel->attr.config == PERF_COUNT_SW_CONTEXT_SWITCHES);
}

/* What the user's own arguments make perf record. */
struct user_request {
	bool is_inherited, by_frequency, has_stacks, samples_switches, overwrites, sees_kernel;
	bool has_clock;
	double rate;
};

static struct user_request user_request__of(const struct perf_header *header)
{
	struct user_request request = { .is_inherited = true, .by_frequency = true };

	vector__for_each(&header->evlist.evsels, evsel) {
		const struct event_attr *attr = &evsel->attr;

		if (evsel__is_dummy(evsel))
			continue;
		request.is_inherited &= !!(attr->flags & ATTR_INHERIT);
		request.by_frequency &= !!(attr->flags & ATTR_FREQ);
		request.has_stacks |= !!(attr->sample_type & PERF_SAMPLE_CALLCHAIN);
		request.samples_switches |= evsel__samples_switches(evsel, header);
		request.overwrites |= !!(attr->flags & ATTR_WRITE_BACKWARD);
		request.sees_kernel |= !(attr->flags & ATTR_EXCLUDE_KERNEL);
		request.has_clock |= !!(attr->flags & ATTR_USE_CLOCKID);
		request.rate += attr->sample_period ? evsel__rate(evsel) : 0;
	}
	return request;
}

/* Adds all that suits the user's request, which @header shows. */
static void sampling__propose(struct sampling *sampling, const struct perf_header *header)
{
	const struct sampling_opts *opts = sampling->opts;
	const struct strlist *args = &opts->perf_args;
	struct user_request request = user_request__of(header);
	bool has_events = has_option(args, "-e") || has_option(args, "--event");

	sampling->follows_children = request.is_inherited || records_processors(args);
	/* A warm-up says nothing of whole processors, and more data would overwrite the samples. */
	if (!request.rate || records_processors(args) || request.overwrites)
		return;
	sampling->chooses_rate =
		request.by_frequency && !has_option(args, "-F") && !has_option(args, "--freq");
	sampling->chooses_clock = !request.has_clock;
	sampling->rate = sampling->chooses_rate ? HIGHEST_RATE : request.rate;
	sampling->dumps_stacks =
		!opts->no_stacks && !request.has_stacks && sampling->rate <= HIGHEST_DUMPED_RATE;
	sampling->records_switches = !opts->no_waits && request.is_inherited;
	/* A switch happens in the kernel, so only those who may sample the kernel get its stack. */
	sampling->samples_switches = sampling->records_switches && !request.samples_switches &&
				     (sampling->dumps_stacks || request.has_stacks) &&
				     (has_events || request.sees_kernel);
	sampling->user_callchains |= !has_events && !request.sees_kernel && sampling->dumps_stacks;
	sampling->buffer_size = geteuid() ? largest_unprivileged_buffer(sampling->opts) :
					    largest_buffer_within(ALL_BUFFERS, DEFAULT_BUFFER);
	vector__for_each(&header->evlist.evsels, evsel)
		if (!has_events && !evsel__is_dummy(evsel))
			vector__push(&sampling->default_events, evsel__name(evsel, header));
}

/* Gives up one more part of the proposal. Returns false if none is left. */
static bool sampling__retreat(struct sampling *sampling)
{
	if (sampling->buffer_size > largest_unprivileged_buffer(sampling->opts))
		sampling->buffer_size = largest_unprivileged_buffer(sampling->opts);
	else if (sampling->samples_switches)
		sampling->samples_switches = false;
	else if (sampling->buffer_size)
		sampling->buffer_size = 0;
	else if (sampling->dumps_stacks)
		sampling->dumps_stacks = false;
	else if (sampling->records_switches)
		sampling->records_switches = false;
	else if (sampling->chooses_rate)
		sampling->chooses_rate = false;
	else if (sampling->chooses_clock)
		sampling->chooses_clock = false;
	else
		return false;
	return true;
}

int sampling__init(struct sampling *sampling, const struct sampling_opts *opts,
		   trial_recorder *record, void *context, struct error *err)
{
	CLEANUP(trial_recording__exit)
	struct trial_recording trial = { .record = record, .context = context };
	const struct sampling_opts users_alone = { .perf_args = opts->perf_args };

	*sampling = (struct sampling){ .opts = &users_alone };

	int failure = sampling__try(sampling, &trial, err);

	sampling->opts = opts;
	if (failure)
		return failure;
	sampling__propose(sampling, &trial.header);
	do
		failure = sampling__try(sampling, &trial, err);
	while (failure && failure != -EINTR && sampling__retreat(sampling));
	vector__for_each(&trial.header.evlist.evsels, evsel)
		if (evsel__samples_switches(evsel, &trial.header) &&
		    evsel->attr.flags & ATTR_EXCLUDE_KERNEL)
			sampling->samples_switches = false;
	return failure;
}

static void sampling__limit_rate(struct sampling *sampling, double rate)
{
	if (sampling->chooses_rate)
		sampling->rate = fmin(sampling->rate, fmax(rate, LOWEST_RATE));
}

/* Each switch of a sampled thread costs time, so the samples must then cost less. */
static void sampling__fit_switches(struct sampling *sampling, const struct workload *workload)
{
	double count = workload->nr_switches, seconds = fmax(workload->wall, workload->cpu);
	double nr_samples = FEW_SWITCHES + fmin(SWITCH_SAMPLE_RATE * seconds, SAMPLES_PER_RUN);

	if (count > FEW_SWITCHES + SWITCH_SAMPLE_RATE * seconds)
		sampling__limit_rate(sampling, RATE_WITH_MANY_SWITCHES);
	if (count > FEW_SWITCHES + HIGHEST_SWITCH_RATE * seconds) {
		sampling__limit_rate(sampling, RATE_WITH_TOO_MANY_SWITCHES);
		sampling->samples_switches = false;
	}
	if (count > MOST_SWITCHES)
		sampling->records_switches = sampling->samples_switches = false;
	sampling->switch_period =
		max(sampling->switch_period, (unsigned int)(count / nr_samples) + 1);
}

static void sampling__fit_waits(struct sampling *sampling, const struct workload workloads[2],
				struct strlist *warnings)
{
	double count = fmax(workloads[0].nr_switches, workloads[1].nr_switches);
	const struct sampling before = *sampling;
	AUTO_FREE char *loss = NULL;

	if (isnan(count))
		return;
	for (int side = 0; side < 2; side++)
		sampling__fit_switches(sampling, &workloads[side]);
	if (before.records_switches && !sampling->records_switches)
		loss = xstrdup(
			"its waits are left out. --record-args=--switch-events records them");
	else if (before.samples_switches && !sampling->samples_switches)
		loss = xstrdup(
			"its waits have no stacks, which would slow it down. To have them anyway, give '--call-graph dwarf -e cpu-clock -e context-switches/period=1/'");
	else if (sampling->samples_switches && sampling->switch_period > 1)
		loss = xasprintf(
			"only one wait in %u has a stack. The others are on the [blocked] row",
			sampling->switch_period);
	if (loss)
		strlist__printf(warnings, "a command switches threads %.0f times in a run, so %s",
				count, loss);
}

void sampling__fit(struct sampling *sampling, const struct workload workloads[2],
		   struct strlist *warnings)
{
	double cpu = fmax(workloads[0].cpu, workloads[1].cpu);
	double buffered = (double)(sampling->buffer_size ?: DEFAULT_BUFFER) / DUMP_SIZE;

	sampling__fit_waits(sampling, workloads, warnings);
	if (sampling->dumps_stacks)
		sampling__limit_rate(sampling, buffered / LEAST_BUFFERED_TIME);
	if (cpu)
		sampling__limit_rate(sampling, SAMPLES_PER_RUN / cpu);
}

void sampling__exit(struct sampling *sampling)
{
	strlist__exit(&sampling->default_events);
}
