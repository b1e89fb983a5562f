// SPDX-License-Identifier: GPL-2.0
#include "profile/from-perf.h"

#include <inttypes.h>

#include "profile/collector.h"
#include "profile/symbolize.h"
#include "session/event-name.h"
#include "session/session.h"

static int resolve_time_slices(struct collector *collector, struct session *session,
			       struct error *err)
{
	uint64_t first, last;

	if (!collector->filter->slices.len)
		return 0;

	int failure = session__sample_times(session, &first, &last, err);

	if (failure)
		return failure;
	vector__for_each(&collector->filter->slices, slice)
		vector__push(&collector->times, time_slice__range(slice, first, last));
	return 0;
}

/* A filter on a field that was not recorded would quietly keep everything or nothing. */
static int check_filtered_fields(const struct profile *profile, const struct evlist *evlist,
				 const struct sample_filter *filter, struct error *err)
{
	const struct {
		bool used;
		uint64_t field;
		const char *option, *remedy;
	} filters[] = {
		{ filter->times.len || filter->slices.len, PERF_SAMPLE_TIME, "--time", " with -T" },
		{ filter->cpus.len, PERF_SAMPLE_CPU, "--cpu", " with --sample-cpu" },
		{ filter->pids.len || filter->tids.len, PERF_SAMPLE_TID, "--pid or --tid", "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(filters); i++)
		vector__for_each(&evlist->evsels, evsel)
			if (filters[i].used && !evsel__is_dummy(evsel) &&
			    !(evsel->attr.sample_type & filters[i].field))
				return error__set(
					err, -EINVAL,
					"%s: its samples lack what %s needs; record again%s",
					profile->path, filters[i].option, filters[i].remedy);
	return 0;
}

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
	uint64_t nr_samples = collector->nr_samples;

	profile->complete = session__is_complete(session);
	profile->lost = session__nr_lost(session);
	session__add_warnings(session, &profile->warnings);
	if (profile->lost)
		strlist__printf(&profile->warnings,
				"%s: %" PRIu64 " samples (%.2f%%) were lost while recording. "
				"Record with a larger buffer (-m) or a lower frequency (-F)",
				profile->path, profile->lost,
				100.0 * profile->lost / ((double)profile->lost + nr_samples));
	if (collector->stacks)
		stack_builder__warn(collector->stacks);
	if (nr_samples && !profile->samples.len)
		strlist__printf(&profile->warnings,
				"%s: none of its %" PRIu64 " samples is kept. Check --time, --cpu, "
				"--pid and --tid; the samples of guests are always left out",
				profile->path, nr_samples);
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

int profile__from_perf(struct profile *profile, struct window *window, struct load_job *job,
		       struct error *err)
{
	const struct sample_filter *filter = &job->input->filter;
	CLEANUP(collector__exit) struct collector collector;

	collector__init(&collector, profile, job->opts->needs, filter);
	/* Slices are of the whole, so the whole must be there first. */
	if (filter->slices.len && !S_ISDIR(window->stat.st_mode) &&
	    window__make_seekable(window, err))
		return -EIO;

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
	int status = resolve_time_slices(&collector, session, err) ?: 1;

	collector.evlist = &header->evlist;
	if (job->opts->fields.len)
		collector.fields = fields;
	if (job->opts->needs & NEED_STACK)
		collector.stacks = stacks =
			stack_builder__new(profile, &collector.machine, header, &finder);
	while (status > 0) {
		status = session__step(session, err);
		job->report(job, session__bytes_done(session));
	}
	status = status ?: check_filtered_fields(profile, &header->evlist, filter, err);
	status = status ?: field_reader__check(fields, err);
	if (status)
		return status;

	collector__finish(&collector);
	profile__add_events(profile, header);
	profile__add_health(profile, session, &collector);
	objects__identify(&collector.machine.objects, &header->build_ids);
	profile__symbolize(profile, &(struct symbolizer){
					    .dsos = job->dsos,
					    .objects = &collector.machine.objects,
					    .env = &header->env,
					    .opts = &job->input->symbols,
					    .needs = job->opts->needs,
					    .nr_threads = job->opts->nr_threads,
				    });
	profile__name_cut_frame(profile);
	return 0;
}
