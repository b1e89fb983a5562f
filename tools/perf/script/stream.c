// SPDX-License-Identifier: GPL-2.0
#include "script/stream.h"

#include "script/places.h"
#include "session/event-name.h"
#include "session/session.h"
#include "session/tracing.h"

struct stream {
	const struct script_sink *sink;
	const struct sample_filter *filter;
	const struct perf_header *header;
	struct machine machine;
	struct stack_builder *stacks; /* NULL unless the sink wants them. */
	struct places places;
	struct strlist event_names;
	VECTOR(struct script_frame) frames;
	int failure;
	struct error *err;
};

static void stream__exit(struct stream *stream)
{
	places__exit(&stream->places);
	stack_builder__delete(stream->stacks);
	machine__exit(&stream->machine);
	strlist__exit(&stream->event_names);
	vector__exit(&stream->frames);
}

static void stream__side_band(void *self, const struct side_band *event)
{
	machine__apply(&((struct stream *)self)->machine, event);
}

static void stream__add_frame(struct stream *stream, const struct code_address *code)
{
	vector__push(&stream->frames, { code->address, places__find(&stream->places, code) });
}

static void stream__find_frames(struct stream *stream, const struct sample *sample,
				const struct space *space)
{
	struct mapping mapping = { 0 };

	if (sample->cpumode == PERF_RECORD_MISC_USER)
		mapping = space__find(space, sample->ip, sample->time);
	else if (sample->cpumode == PERF_RECORD_MISC_KERNEL)
		mapping = space__find(&stream->machine.kernel, sample->ip, sample->time);
	stream->frames.len = 0;
	stream__add_frame(stream, &(struct code_address){ sample->ip, sample->ip - mapping.bias,
							  .object = mapping.object });
	if (!stream->stacks)
		return;

	const struct code_addresses *callers =
		stack_builder__addresses(stream->stacks, sample, space);

	vector__for_each(callers, code)
		stream__add_frame(stream, code);
}

/* In a pipe, events and their names may come after the header. */
static const char *stream__event_name(struct stream *stream, const struct evsel *evsel)
{
	const struct evsel *evsels = stream->header->evlist.evsels.items;

	while (stream->event_names.len <= evsel->index)
		vector__push(&stream->event_names,
			     evsel__name(&evsels[stream->event_names.len], stream->header));
	return stream->event_names.items[evsel->index];
}

static int stream__pass_on(struct stream *stream, const struct sample *sample)
{
	struct threads *threads = &stream->machine.threads;
	struct thread_view view = threads__find(threads, sample->pid, sample->tid, sample->time);
	const struct evsel *evsel = &stream->header->evlist.evsels.items[sample->evsel];
	struct tep_event *format = perf_header__format(stream->header, sample->evsel);
	const struct sample_parts *parts = sample->parts;
	AUTO_FREE char *number = view.comm ? NULL : xasprintf(":%d", sample->tid);

	stream__find_frames(stream, sample, view.thread->space);

	struct script_sample resolved = {
		.sample = sample,
		.evsel = evsel,
		.header = stream->header,
		.event = stream__event_name(stream, evsel),
		.comm = number ?: pool__string(&threads->names, view.comm->name),
		.format = format && parts && tep_event__fits(format, parts->raw, parts->raw_size) ?
				  format :
				  NULL,
		.frames = stream->frames.items,
		.nr_frames = stream->frames.len,
	};

	return stream->sink->sample(stream->sink->context, &resolved, stream->err);
}

static void stream__samples(void *self, const struct sample *samples, size_t count)
{
	struct stream *stream = self;
	const struct sample_filter *filter = stream->filter;

	if (stream->stacks)
		stack_builder__forget_mappings(stream->stacks);
	for (const struct sample *sample = samples; sample < samples + count && !stream->failure;
	     sample++)
		if (!sample->is_late_chain && ranges__admit(&filter->times, sample->time) &&
		    ranges__admit(&filter->cpus, (uint32_t)sample->cpu) &&
		    ranges__admit(&filter->pids, (uint32_t)sample->pid) &&
		    ranges__admit(&filter->tids, (uint32_t)sample->tid))
			stream->failure = stream__pass_on(stream, sample);
	places__forget_unmapped(&stream->places);
}

int script__stream(const struct load_input *input, const struct load_opts *opts,
		   const struct script_sink *sink, struct strlist *warnings, struct error *err)
{
	CLEANUP(window__exit) struct window window = { 0 };
	SCOPED(dsos) dsos = dsos__new();
	SCOPED(session) session = NULL;
	CLEANUP(stream__exit)
	struct stream stream = { .sink = sink, .filter = &input->filter, .err = err };
	struct perf_tool tool = { stream__side_band, stream__samples, &stream };
	struct session_opts session_opts = {
		.tool = &tool,
		.parts = (sink->needs & NEED_STACK ? STACK_PARTS : 0) |
			 (sink->needs & NEED_FIELDS ? PERF_SAMPLE_RAW : 0),
		.in_order = true,
	};
	int status = load_input__open(input, opts, &window, err);

	machine__init(&stream.machine);
	session = status ? NULL : session__new(&window, &session_opts, err);
	if (!session)
		return -EIO;
	stream.header = session__header(session);

	struct binary_finder finder = { dsos, &stream.header->env, &input->symbols };

	stream.places = (struct places){ &stream.machine.objects, &stream.header->build_ids,
					 .finder = sink->needs & NEED_SYMBOL ? &finder : NULL };
	if (sink->needs & NEED_STACK)
		stream.stacks = stack_builder__new(NULL, &stream.machine, stream.header, &finder);
	do
		status = session__step(session, err);
	while (status > 0 && !stream.failure);
	session__add_warnings(session, warnings);
	places__warn(&stream.places, input->path, warnings);
	return stream.failure ?: status;
}
