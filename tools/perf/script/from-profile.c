// SPDX-License-Identifier: GPL-2.0
#include "script/from-profile.h"

#include "script/frame-names.h"

struct replay {
	const struct feed_opts *opts;
	const struct profile *profile;
	struct selection *selection;
	VECTOR(struct script_event) events;
	struct named_frame *named_frames; /* By frame. */
	struct pool symbols;
	VECTOR(struct stack_entry) frames;
};

static void replay__exit(struct replay *replay)
{
	selection__delete(replay->selection);
	vector__exit(&replay->events);
	free(replay->named_frames);
	pool__exit(&replay->symbols);
	vector__exit(&replay->frames);
}

static void replay__name_frame(struct replay *replay, uint32_t index)
{
	const struct profile *profile = replay->profile;
	const struct frame *frame = &profile->frames.items[index];
	const struct profile_dso *dso = &profile->dsos.items[frame->key.dso];
	const struct source_location *location =
		pool__data(&profile->source_locations, frame->source_locations);
	struct named_frame *named = &replay->named_frames[index];

	named->number = index + 1;
	named->dso = profile__string(profile, dso->path ?: dso->name);
	named->dso_name = profile__string(profile, dso->name);
	if (!(profile->lacks & NEED_DSO) && frame->key.offset != CUT_FRAME.offset)
		named->offset = frame->key.offset;
	if (location && location->file) {
		named->file = profile__string(profile, location->file);
		named->line = location->line;
	}
	if (frame->function == NO_FUNCTION)
		return;

	const struct function_key *function = &profile->functions.items[frame->function].key;
	struct symbol symbol = { profile__string(profile, function->name),
				 profile__string(profile, function->unit),
				 .start = function->start };

	named_frame__set_symbol(named, &symbol, &replay->symbols);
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

	for (uint32_t i = 0; !ret && i < profile->events.len; i++) {
		const struct profile_event *event = &profile->events.items[i];

		vector__push(&replay->events,
			     { profile->path, profile__string(profile, event->name), i, attr,
			       .profile = profile });
		if (sink->event && !event->dummy)
			ret = sink->event(sink->context, vector__last(&replay->events), err);
	}
	return ret;
}

static void replay__add_frame(struct replay *replay, uint32_t index)
{
	const struct named_frame *named = &replay->named_frames[index];

	vector__push(&replay->frames, { named->offset, named });
}

static int replay__pass_on(struct replay *replay, const struct profile_sample *sum,
			   struct error *err)
{
	const struct script_sink *sink = replay->opts->sink;
	const struct profile *profile = replay->profile;
	const struct labels *labels = &profile->labels.items[sum->key.labels];
	const struct profile_thread *thread =
		profile->lacks & NEED_THREAD ? NULL : &profile->threads.items[labels->thread];
	const char *comm = profile__string(profile, labels->comm);
	struct stack callers = profile__stack(profile, sum->key.callers);
	bool in_kernel = profile->frames.items[sum->key.frame].key.level == 'k';
	struct sample sample = {
		.ip = replay->named_frames[sum->key.frame].offset,
		.period = sum->cost.period,
		.pid = thread ? thread->pid : -1,
		.tid = thread ? thread->tid : -1,
		.cpu = labels->cpu,
		.evsel = sum->key.event,
		.cpumode = in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
	};

	if (!selection__admits(replay->selection, comm, &replay->named_frames[sum->key.frame]))
		return 0;
	replay->frames.len = 0;
	replay__add_frame(replay, sum->key.frame);
	for (size_t i = 0; sink->needs & NEED_STACK && i < callers.len; i++)
		replay__add_frame(replay, stack__at(callers, i));

	struct script_sample resolved = {
		.sample = &sample,
		.event = &replay->events.items[sum->key.event],
		.comm = comm,
		.frames = replay->frames.items,
		.nr_frames = feed_opts__depth(replay->opts, replay->frames.len),
	};

	return sink->sample(sink->context, &resolved, err);
}

int script__from_profile(const struct feed_opts *opts, const struct profile *profile,
			 struct error *err)
{
	CLEANUP(replay__exit)
	struct replay replay = {
		.opts = opts,
		.profile = profile,
		.selection = selection__new(opts->names),
		.named_frames = xcalloc(profile->frames.len, sizeof(*replay.named_frames)),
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
		replay__name_frame(&replay, i);
	for (size_t i = 0; !ret && i < profile->samples.len; i++)
		ret = replay__pass_on(&replay, &profile->samples.items[i], err);
	vector__for_each(&profile->warnings, warning)
		strlist__add(opts->warnings, *warning);
	if (!ret)
		selection__warn(replay.selection, opts->warnings);
	return ret;
}
