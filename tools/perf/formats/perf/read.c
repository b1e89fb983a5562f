// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/read.h"

#include "formats/perf/derived.h"
#include "formats/perf/gaps.h"
#include "formats/perf/missed.h"
#include "formats/perf/symbolize.h"
#include "formats/perf/wait-stacks.h"
#include "lib/clock.h"
#include "session/appendix/times-trailer.h"
#include "session/event-name.h"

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

static void profile__name_cut_frame(struct profile *profile)
{
	struct frame *frame = hashmap__find(&profile->frames, &CUT_FRAME);
	struct function_key key = { 0 };

	if (!frame)
		return;
	key.name = pool__add_string(&profile->strings, CUT_NAME);
	frame->function = hashmap__id(&profile->functions, &key);
}

/* Adds to what the collector has written: the events, the warnings and the names. */
static void profile__complete(struct profile *profile, struct collector *collector,
			      const struct derived_events *derived, const struct load_job *job,
			      struct dsos *dsos)
{
	struct sample_stream *stream = &collector->stream;
	struct symbolizer symbolizer = {
		.finder = { dsos, &stream->header->env, &job->input->symbols },
		.objects = &stream->machine.objects,
		.needs = job->opts->needs,
		.nr_threads = job->opts->nr_threads,
	};

	profile__add_events(profile, stream->header);
	profile->complete = session__is_complete(stream->session);
	profile->lost = session__nr_lost(stream->session);
	sample_stream__warn(stream, &profile->warnings);
	profile__add_coverage(profile, collector);
	profile__add_derived_events(profile, derived);
	objects__identify(&stream->machine.objects, &stream->header->build_ids);
	profile__drop_wait_stacks(profile);
	profile__symbolize(profile, &symbolizer);
	if (job->opts->needs & NEED_STACK)
		profile__mark_gaps(profile, &stream->delivery);
	profile__name_cut_frame(profile);
}

/* NULL unless more than @nr_shown samples have come. */
static struct profile *take_snapshot(struct collector *collector, const struct load_job *job,
				     uint64_t nr_shown)
{
	if (collector->stream.nr_samples == nr_shown || collector->needs & NEED_BRANCHES)
		return NULL;

	struct profile *snapshot = profile__new(collector->profile->path);
	/* With the job's dsos, every state of a JIT map that is still growing would be kept. */
	SCOPED(dsos) dsos = dsos__new();
	CLEANUP(derived_events__exit) struct derived_events derived = { 0 };

	derived_events__init(&derived, collector);
	collector__snapshot(collector, snapshot);
	profile__complete(snapshot, collector, &derived, job, dsos);
	return snapshot;
}

static int read_some(struct sample_stream *stream, struct load_job *job, struct error *err)
{
	int status = sample_stream__step(stream, err);

	load_job__report(job, session__bytes_done(stream->session));
	return status;
}

/* The pipe is not read during a snapshot, so those may take only a small part of the time. */
static int follow_pipe(struct collector *collector, struct load_job *job, struct error *err)
{
	enum { INTERVAL_MS = 1000, POLL_MS = 100, READING_SHARE = 4 };
	struct sample_stream *stream = &collector->stream;
	uint64_t due = clock__milliseconds() + INTERVAL_MS / 2, nr_shown = 0;
	int status = 1;

	while (status > 0) {
		if (session__wait(stream->session, POLL_MS))
			status = read_some(stream, job, err);

		uint64_t start = clock__milliseconds();

		if (status <= 0 || start < due)
			continue;
		if (sample_stream__flush(stream, err))
			return -EIO;
		if (!job->opts->snapshot(job->index, take_snapshot(collector, job, nr_shown),
					 job->opts->progress_context))
			return 0;
		nr_shown = stream->nr_samples;

		uint64_t end = clock__milliseconds();

		due = end + max(READING_SHARE * (end - start), (uint64_t)INTERVAL_MS);
	}
	return status;
}

int perf_data__read(struct load_job *job, struct error *err)
{
	struct profile *profile = load_job__add_profile(job);
	CLEANUP(collector__exit) struct collector collector = { 0 };
	struct sample_stream *stream = &collector.stream;
	struct times_trailer times;
	int status = 1;

	if (times_trailer__read(&times, &job->window, err) ||
	    collector__open(&collector, profile, job, err))
		return -EIO;
	profile->coverage.times = (struct command_times){ times.wall, times.user, times.system };
	profile->coverage.interleaved = stream->header->env.turns.interleaved;
	if (job->opts->snapshot && session__is_live(stream->session))
		status = follow_pipe(&collector, job, err);
	while (status > 0)
		status = read_some(stream, job, err);
	if (!status && collector.fields)
		status = field_reader__check(collector.fields, err);
	if (status)
		return status;
	if (!stream->header->evlist.evsels.len)
		return error__set(err, -ECANCELED,
				  "%s: reading was cancelled before any event was described",
				  profile->path);

	CLEANUP(derived_events__exit) struct derived_events derived = { 0 };

	derived_events__init(&derived, &collector);
	collector__finish(&collector);
	profile__complete(profile, &collector, &derived, job, job->dsos);
	sample_stream__warn_of_stacks(stream, &profile->warnings);
	return 0;
}
