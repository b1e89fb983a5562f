// SPDX-License-Identifier: GPL-2.0
/* A recording's samples, named as they come. */
#include "samples/session-filter.h"
#include "script/backlog.h"
#include "script/places.h"
#include "script/sources.h"
#include "session/event-name.h"
#include "session/trace/tracing.h"

struct stream {
	const struct stream_opts *opts;
	const struct perf_header *header;
	struct machine machine;
	struct stack_builder *stacks; /* NULL unless the sink wants them. */
	struct places places;
	struct backlog backlog;

	struct ranges times;
	struct selection *selection;
	struct strlist event_names;
	VECTOR(bool) wanted_events;
	bool has_wanted_event;
	uint64_t nr_samples;
	bool has_kept_any; /* By its time, processor and thread. */

	uint64_t now; /* These four are of the sample at hand. */
	struct code_addresses stack;
	VECTOR(struct script_frame) frames;
	char unnamed_comm[sizeof(":-2147483648")];

	bool is_live;
	int failure;
	struct error *err;
};

static void stream__exit(struct stream *stream)
{
	backlog__exit(&stream->backlog);
	selection__delete(stream->selection);
	places__exit(&stream->places);
	stack_builder__delete(stream->stacks);
	machine__exit(&stream->machine);
	vector__exit(&stream->times);
	strlist__exit(&stream->event_names);
	vector__exit(&stream->wanted_events);
	vector__exit(&stream->stack);
	vector__exit(&stream->frames);
}

static void stream__side_band(void *self, const struct side_band *event)
{
	machine__apply(&((struct stream *)self)->machine, event);
}

/* For a tracepoint's %pS. It moves *@address to the function's start. */
static char *stream__name_kernel_code(void *self, unsigned long long *address, char **module)
{
	struct stream *stream = self;
	struct mapping mapping = space__find(&stream->machine.kernel, *address, stream->now);
	struct code_address code = { *address, *address - mapping.bias, .object = mapping.object };
	const struct script_place *place = places__find(&stream->places, &code);

	*address -= place->symbol_offset;
	return (char *)place->symbol;
}

static int stream__meet_event(struct stream *stream, const struct evsel *evsel)
{
	const struct script_sink *sink = stream->opts->sink;
	const char *name = *vector__push(&stream->event_names, evsel__name(evsel, stream->header));
	AUTO_FREE char *counts = evsel__counts(evsel, stream->header);
	bool is_wanted = load_opts__want_event(stream->opts->load, name, counts);
	struct script_event event = { stream->opts->input->path, name, evsel,
				      .header = stream->header };
	struct tep_event *format = perf_header__format(stream->header, evsel->index);

	if (format && tep_set_function_resolver(format->tep, stream__name_kernel_code, stream))
		out_of_memory();
	vector__push(&stream->wanted_events, is_wanted);
	stream->has_wanted_event |= is_wanted;
	return is_wanted && sink->event ? sink->event(sink->context, &event, stream->err) : 0;
}

/* In a pipe, events and their names come after the header, so this waits for a sample. */
static int stream__meet_events(struct stream *stream)
{
	const struct evlist *evlist = &stream->header->evlist;
	const struct load_input *input = stream->opts->input;
	const struct strlist *names = &stream->event_names;

	if (names->len == evlist->evsels.len)
		return 0;

	int ret = sample_filter__check(&input->filter, evlist, input->path, stream->err);

	while (!ret && names->len < evlist->evsels.len)
		ret = stream__meet_event(stream, &evlist->evsels.items[names->len]);
	if (ret || stream->has_wanted_event)
		return ret;
	return error__no_event(stream->err, input->path, stream->opts->load->event, names);
}

static const char *stream__comm(struct stream *stream, const struct sample *sample,
				const struct comm *comm)
{
	if (comm)
		return pool__string(&stream->machine.threads.names, comm->name);
	snprintf(stream->unnamed_comm, sizeof(stream->unnamed_comm), ":%d", sample->tid);
	return stream->unnamed_comm;
}

static int stream__pass_on(struct stream *stream, const struct sample *sample,
			   const struct comm *comm, const struct code_addresses *stack)
{
	const struct script_sink *sink = stream->opts->sink;
	const struct sample_parts *parts = sample->parts;
	struct tep_event *format =
		parts && parts->raw ? perf_header__format(stream->header, sample->evsel) : NULL;
	size_t depth = stream_opts__depth(stream->opts, stack->len);

	stream->now = sample->time;
	vector__reserve(&stream->frames, depth);
	places__find_frames(&stream->places, stack->items, depth, stream->frames.items);

	struct script_sample resolved = {
		.sample = sample,
		.evsel = &stream->header->evlist.evsels.items[sample->evsel],
		.header = stream->header,
		.event = stream->event_names.items[sample->evsel],
		.comm = stream__comm(stream, sample, comm),
		.frames = stream->frames.items,
		.nr_frames = depth,
	};

	if (format && tep_event__fits(format, parts->raw, parts->raw_size))
		resolved.format = format;
	return sink->sample(sink->context, &resolved, stream->err);
}

static int stream__clear_backlog(struct stream *stream, bool at_end)
{
	int ret = 0;

	while (!ret) {
		SCOPED(held_sample) held = backlog__take(&stream->backlog, at_end);

		if (!held)
			break;
		if (held->lacks_chain)
			stack_builder__miss_chain(stream->stacks);
		ret = stream__pass_on(stream, &held->sample, held->comm, &held->stack);
	}
	return ret;
}

static struct code_address stream__locate(const struct stream *stream, const struct sample *sample,
					  const struct space *space)
{
	struct mapping mapping = { 0 };

	if (sample->cpumode == PERF_RECORD_MISC_USER)
		mapping = space__find(space, sample->ip, sample->time);
	else if (sample->cpumode == PERF_RECORD_MISC_KERNEL)
		mapping = space__find(&stream->machine.kernel, sample->ip, sample->time);
	return (struct code_address){ sample->ip, sample->ip - mapping.bias,
				      .object = mapping.object };
}

static int stream__add_sample(struct stream *stream, const struct sample *sample,
			      const struct thread_view *view)
{
	stream->nr_samples++;
	if (sample__is_of_guest(sample) ||
	    !sample_filter__admits(&stream->opts->input->filter, &stream->times, sample))
		return 0;
	stream->has_kept_any = true;

	struct code_address own = stream__locate(stream, sample, view->thread->space);

	if (!stream->wanted_events.items[sample->evsel] ||
	    (stream->selection &&
	     !selection__admits(stream->selection, stream__comm(stream, sample, view->comm),
				places__find(&stream->places, &own))))
		return 0;
	stream->stack.len = 0;
	vector__push(&stream->stack, own);
	if (stream->stacks) {
		const struct code_addresses *callers =
			stack_builder__addresses(stream->stacks, sample, view->thread->space);

		vector__append(&stream->stack, callers->items, callers->len);
	}
	if (likely(!stream->backlog.len && !(sample->parts && sample->parts->cookie)))
		return stream__pass_on(stream, sample, view->comm, &stream->stack);
	backlog__add(&stream->backlog, sample, view->comm, &stream->stack);
	return stream__clear_backlog(stream, false);
}

static int stream__add(struct stream *stream, const struct sample *sample)
{
	struct thread_view view =
		threads__find(&stream->machine.threads, sample->pid, sample->tid, sample->time);

	if (likely(!sample->is_late_chain))
		return stream__add_sample(stream, sample, &view);
	backlog__add_chain(&stream->backlog, sample,
			   stack_builder__addresses(stream->stacks, sample, view.thread->space));
	return stream__clear_backlog(stream, false);
}

static void stream__samples(void *self, const struct sample *samples, size_t count)
{
	struct stream *stream = self;
	const struct script_sink *sink = stream->opts->sink;

	stream->failure = stream->failure ?: stream__meet_events(stream);
	if (stream->stacks)
		stack_builder__forget_mappings(stream->stacks);
	for (size_t i = 0; i < count && !stream->failure; i++)
		stream->failure = stream__add(stream, &samples[i]);
	places__forget_unmapped(&stream->places);
	if (stream->is_live && sink->pause)
		sink->pause(sink->context);
}

static void stream__warn(struct stream *stream, const struct session *session)
{
	struct strlist *warnings = stream->opts->warnings;
	const char *path = stream->opts->input->path;
	SCOPED(profile) cuts = profile__new(path);

	session__add_warnings(session, stream->nr_samples, warnings);
	if (!stream->has_kept_any)
		warn_that_none_is_kept(path, stream->nr_samples, warnings);
	places__warn(&stream->places, path, warnings);
	if (stream->stacks)
		stack_builder__warn(stream->stacks, cuts);
	vector__for_each(&cuts->warnings, warning)
		strlist__add(warnings, *warning);
	selection__warn(stream->selection, warnings);
}

static int stream__read(struct stream *stream, struct session *session, struct error *err)
{
	const struct sample_filter *filter = &stream->opts->input->filter;
	int status = sample_filter__find_times(filter, session, &stream->times, err) ?: 1;

	while (status > 0 && !stream->failure)
		status = session__step(session, err);
	status = stream->failure ?: status;
	status = status ?: stream__meet_events(stream);
	status = status ?: stream__clear_backlog(stream, true);
	if (!status)
		stream__warn(stream, session);
	return status;
}

int script__from_recording(const struct stream_opts *opts, struct window *window, struct error *err)
{
	unsigned int needs = stream_opts__needs(opts);
	SCOPED(dsos) dsos = dsos__new();
	SCOPED(session) session = NULL;
	CLEANUP(stream__exit)
	struct stream stream = { .opts = opts,
				 .selection = selection__new(opts->names),
				 .err = err };
	struct perf_tool tool = { stream__side_band, stream__samples, &stream };
	struct session_opts session_opts = {
		.tool = &tool,
		.parts = opts->sink->parts | (needs & NEED_STACK ? STACK_PARTS : 0) |
			 (needs & NEED_FIELDS ? PERF_SAMPLE_RAW : 0),
		.in_order = true,
		.dump = opts->load->dump,
	};

	machine__init(&stream.machine);
	if (!sample_filter__prepare_input(&opts->input->filter, window, err))
		session = session__new(window, &session_opts, err);
	if (!session)
		return -EIO;
	stream.header = session__header(session);
	stream.is_live = session__is_live(session);

	struct binary_finder finder = { dsos, &stream.header->env, &opts->input->symbols };

	stream.places = (struct places){ &stream.machine.objects, &stream.header->build_ids,
					 &finder, .needs = needs };
	if (needs & NEED_STACK)
		stream.stacks = stack_builder__new(NULL, &stream.machine, stream.header, &finder);
	return stream__read(&stream, session, err);
}
