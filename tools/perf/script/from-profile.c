// SPDX-License-Identifier: GPL-2.0
/* A pprof profile or folded stacks, dressed as a recording with one sample for each stack. */
#include "script/places.h"
#include "script/sources.h"

struct replay {
	const struct stream_opts *opts;
	const struct profile *profile;
	struct selection *selection;
	struct perf_header header; /* It has only events. */
	struct script_place *places; /* By frame. */
	struct pool symbols;
	VECTOR(struct script_frame) frames;
};

static void replay__exit(struct replay *replay)
{
	selection__delete(replay->selection);
	perf_header__exit(&replay->header);
	free(replay->places);
	pool__exit(&replay->symbols);
	vector__exit(&replay->frames);
}

static void replay__name_place(struct replay *replay, uint32_t index)
{
	const struct profile *profile = replay->profile;
	const struct frame *frame = &profile->frames.items[index];
	const struct profile_dso *dso = &profile->dsos.items[frame->key.dso];
	const struct source_location *location =
		pool__data(&profile->source_locations, frame->source_locations);
	struct script_place *place = &replay->places[index];

	place->number = index + 1;
	place->dso = profile__string(profile, dso->path ?: dso->name);
	place->dso_name = profile__string(profile, dso->name);
	if (!(profile->lacks & NEED_DSO) && frame->key.offset != CUT_FRAME.offset)
		place->offset = frame->key.offset;
	if (location && location->file) {
		place->file = profile__string(profile, location->file);
		place->line = location->line;
	}
	if (frame->function == NO_FUNCTION)
		return;

	const struct function_key *function = &profile->functions.items[frame->function].key;
	struct symbol symbol = { profile__string(profile, function->name),
				 profile__string(profile, function->unit),
				 .start = function->start };

	script_place__set_symbol(place, &symbol, &replay->symbols);
}

static int replay__add_events(struct replay *replay, struct error *err)
{
	const struct script_sink *sink = replay->opts->sink;
	const struct profile *profile = replay->profile;
	struct event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN |
			       (profile->lacks & NEED_THREAD ? 0 : PERF_SAMPLE_TID) |
			       (profile->lacks & NEED_CPU ? 0 : PERF_SAMPLE_CPU),
	};
	int ret = 0;

	vector__reserve(&replay->header.evlist.evsels, profile->events.len);
	vector__for_each(&profile->events, event) {
		struct evsel *evsel = vector__push(&replay->header.evlist.evsels, { .name = NULL });

		evsel__init(evsel, &attr, event - profile->events.items);
		evsel__set_name(evsel, profile__string(profile, event->name));
	}
	for (size_t i = 0; !ret && i < profile->events.len; i++) {
		const struct evsel *evsel = &replay->header.evlist.evsels.items[i];
		struct script_event event = { profile->path, evsel->name ?: "", evsel,
					      &replay->header, profile };

		if (sink->event && !profile->events.items[i].dummy)
			ret = sink->event(sink->context, &event, err);
	}
	return ret;
}

static void replay__add_frame(struct replay *replay, uint32_t index)
{
	const struct script_place *place = &replay->places[index];

	vector__push(&replay->frames, { place->offset, place });
}

static int replay__pass_on(struct replay *replay, const struct profile_sample *sum,
			   struct error *err)
{
	const struct script_sink *sink = replay->opts->sink;
	const struct profile *profile = replay->profile;
	const struct labels *labels = &profile->labels.items[sum->key.labels];
	const struct profile_thread *thread =
		profile->lacks & NEED_THREAD ? NULL : &profile->threads.items[labels->thread];
	const struct evsel *evsel = &replay->header.evlist.evsels.items[sum->key.event];
	const char *comm = profile__string(profile, labels->comm);
	struct stack callers = profile__stack(profile, sum->key.callers);
	bool in_kernel = profile->frames.items[sum->key.frame].key.level == 'k';
	struct sample sample = {
		.ip = replay->places[sum->key.frame].offset,
		.period = sum->cost.period,
		.pid = thread ? thread->pid : -1,
		.tid = thread ? thread->tid : -1,
		.cpu = labels->cpu,
		.evsel = evsel->index,
		.cpumode = in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
	};

	if (!selection__admits(replay->selection, comm, &replay->places[sum->key.frame]))
		return 0;
	replay->frames.len = 0;
	replay__add_frame(replay, sum->key.frame);
	for (size_t i = 0; sink->needs & NEED_STACK && i < callers.len; i++)
		replay__add_frame(replay, callers.frames[i]);

	struct script_sample resolved = {
		.sample = &sample,
		.evsel = evsel,
		.header = &replay->header,
		.event = evsel->name ?: "",
		.comm = comm,
		.frames = replay->frames.items,
		.nr_frames = stream_opts__depth(replay->opts, replay->frames.len),
	};

	return sink->sample(sink->context, &resolved, err);
}

int script__from_profile(const struct stream_opts *opts, const struct profile *profile,
			 struct error *err)
{
	CLEANUP(replay__exit)
	struct replay replay = {
		.opts = opts,
		.profile = profile,
		.selection = selection__new(opts->names),
		.places = xcalloc(profile->frames.len, sizeof(*replay.places)),
	};
	unsigned int lacking = filter_opts__needs(opts->names) & profile->lacks;

	if (lacking & NEED_COMM ||
	    (lacking & NEED_DSO && pool__count(&opts->names->patterns[NAME_DSO]) > 1))
		return error__set(
			err, -EINVAL,
			"%s: its samples lack what %s needs; use the recording that it was made from",
			profile->path, lacking & NEED_COMM ? "--comms" : "--dsos");

	int ret = replay__add_events(&replay, err);

	for (uint32_t i = 0; i < profile->frames.len; i++)
		replay__name_place(&replay, i);
	for (size_t i = 0; !ret && i < profile->samples.len; i++)
		ret = replay__pass_on(&replay, &profile->samples.items[i], err);
	vector__for_each(&profile->warnings, warning)
		strlist__add(opts->warnings, *warning);
	if (!ret)
		selection__warn(replay.selection, opts->warnings);
	return ret;
}
