// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/read.h"

#include "formats/perf/collector.h"
#include "formats/perf/missed.h"
#include "formats/perf/symbolize.h"
#include "lib/clock.h"
#include "samples/session-filter.h"
#include "session/coverage/times-trailer.h"
#include "session/event-name.h"
#include "session/limits.h"
#include "session/session.h"

static void profile__add_events(struct profile *profile, const struct perf_header *header)
{
	vector__for_each(&header->evlist.evsels, evsel) {
		AUTO_FREE char *name = evsel__name(evsel, header);
		AUTO_FREE char *counts = evsel__counts(evsel, header);
		AUTO_FREE char *core_kind = evsel__core_kind(evsel, header);
		struct profile_event event = {
			.name = pool__add_string(&profile->strings, name),
			.counts = pool__add_string(&profile->strings, counts),
			.unit = pool__add_string(&profile->strings, evsel__unit(evsel)),
			.core_kind = pool__add_string(&profile->strings, core_kind),
			.excludes = (evsel->attr.flags & ATTR_EXCLUDE_USER ? EXCLUDES_USER : 0) |
				    (evsel->attr.flags & ATTR_EXCLUDE_KERNEL ? EXCLUDES_KERNEL : 0),
			.dummy = evsel__is_dummy(evsel),
		};

		vector__push(&profile->events, event);
	}
}

static void profile__add_health(struct profile *profile, const struct session *session,
				const struct collector *collector)
{
	profile->complete = session__is_complete(session);
	profile->lost = session__nr_lost(session);
	session__add_warnings(session, collector->nr_samples, &profile->warnings);
	if (!profile->samples.len)
		warn_that_none_is_kept(profile->path, collector->nr_samples, &profile->warnings);
}

static void profile__name_cut_frame(struct profile *profile)
{
	struct frame *frame = hashmap__find(&profile->frames, &CUT_FRAME);
	struct function_key key = { 0 };

	if (!frame)
		return;
	key.name = pool__add_string(&profile->strings, CUT_NAME);
	frame->function = hashmap__id(&profile->functions, &key);
}

static uint64_t wanted_parts(const struct load_opts *opts)
{
	return (opts->fields.len ? PERF_SAMPLE_RAW : 0) |
	       (opts->needs & NEED_BRANCHES ? PERF_SAMPLE_BRANCH_STACK : 0) |
	       (opts->needs & NEED_STACK ? STACK_PARTS : 0);
}

struct reading {
	struct load_job *job;
	struct session *session;
	struct collector *collector;
};

/* Adds to what the collector has written: the events, the warnings and the names. */
static void reading__complete(const struct reading *reading, struct profile *profile,
			      struct dsos *dsos)
{
	const struct perf_header *header = session__header(reading->session);
	struct objects *objects = &reading->collector->machine.objects;
	const struct load_job *job = reading->job;
	struct symbolizer symbolizer = {
		.dsos = dsos,
		.objects = objects,
		.env = &header->env,
		.opts = &job->input->symbols,
		.needs = job->opts->needs,
		.nr_threads = job->opts->nr_threads,
	};

	profile__add_events(profile, header);
	profile__add_health(profile, reading->session, reading->collector);
	profile__add_coverage(profile, reading->session, reading->collector);
	objects__identify(objects, &header->build_ids);
	profile__symbolize(profile, &symbolizer);
	profile__name_cut_frame(profile);
}

/* NULL unless more than @nr_shown samples have come. */
static struct profile *reading__snapshot(const struct reading *reading, uint64_t nr_shown)
{
	struct collector *collector = reading->collector;

	session__hurry(reading->session);
	if (collector->nr_samples == nr_shown || collector->needs & NEED_BRANCHES)
		return NULL;

	struct profile *snapshot = profile__new(collector->profile->path);
	/* Its own, or every state of a JIT map that is still growing would be kept. */
	SCOPED(dsos) dsos = dsos__new();

	collector__snapshot(collector, snapshot);
	reading__complete(reading, snapshot, dsos);
	return snapshot;
}

static int reading__step(const struct reading *reading, struct error *err)
{
	int status = session__step(reading->session, err);

	reading->job->report(reading->job, session__bytes_done(reading->session));
	if (reading->collector->total >= (double)MAX_TOTAL)
		return error__set(err, -ERANGE,
				  "%s: its periods add up to more than 2^63, so it is damaged",
				  reading->collector->profile->path);
	return status;
}

/* The pipe is not read during a snapshot, so those may take only a small part of the time. */
static int reading__follow(const struct reading *reading, struct error *err)
{
	enum { INTERVAL_MS = 1000, POLL_MS = 100, READING_SHARE = 4 };
	const struct load_opts *opts = reading->job->opts;
	uint64_t due = clock__milliseconds() + INTERVAL_MS / 2, nr_shown = 0;
	int status = 1;

	while (status > 0) {
		if (session__wait(reading->session, POLL_MS))
			status = reading__step(reading, err);

		uint64_t start = clock__milliseconds();

		if (status <= 0 || start < due)
			continue;
		if (!opts->snapshot(reading->job->index, reading__snapshot(reading, nr_shown),
				    opts->progress_context))
			return 0;
		nr_shown = reading->collector->nr_samples;

		uint64_t end = clock__milliseconds();

		due = end + max(READING_SHARE * (end - start), (uint64_t)INTERVAL_MS);
	}
	return status;
}

int profile__from_perf(struct profile *profile, struct window *window, struct load_job *job,
		       struct error *err)
{
	const struct sample_filter *filter = &job->input->filter;
	CLEANUP(collector__exit) struct collector collector;
	struct times_trailer times;

	collector__init(&collector, profile, job->opts->needs, filter);
	if (sample_filter__prepare_input(filter, window, err) ||
	    times_trailer__read(&times, window, err))
		return -EIO;
	profile->coverage.times = (struct command_times){ times.wall, times.user, times.system };

	struct session_opts opts = {
		.tool = &collector.tool,
		.parts = wanted_parts(job->opts),
		.dump = job->opts->dump,
	};
	SCOPED(session) session = session__new(window, &opts, err);

	if (!session)
		return -EIO;

	const struct perf_header *header = session__header(session);
	SCOPED(field_reader) fields = field_reader__new(&job->opts->fields, header, profile);
	struct binary_finder finder = { job->dsos, &header->env, &job->input->symbols };
	SCOPED(stack_builder) stacks = NULL;
	struct reading reading = { job, session, &collector };
	int status = sample_filter__find_times(filter, session, &collector.times, err) ?: 1;

	collector.without_guests = job->opts->without_guests;
	collector.evlist = &header->evlist;
	if (job->opts->fields.len)
		collector.fields = fields;
	if (job->opts->needs & NEED_STACK)
		collector.stacks = stacks =
			stack_builder__new(profile, &collector.machine, header, &finder);
	if (status > 0 && job->opts->snapshot && session__is_live(session))
		status = reading__follow(&reading, err);
	while (status > 0)
		status = reading__step(&reading, err);
	status = status ?: sample_filter__check(filter, &header->evlist, profile->path, err);
	status = status ?: field_reader__check(fields, err);
	if (status)
		return status;
	if (!header->evlist.evsels.len)
		return error__set(err, -ECANCELED, "%s: given up before any event was described",
				  profile->path);

	collector__finish(&collector);
	reading__complete(&reading, profile, job->dsos);
	if (stacks)
		stack_builder__warn(stacks, profile);
	return 0;
}
