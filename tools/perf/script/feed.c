// SPDX-License-Identifier: GPL-2.0
#include "script/feed.h"

#include "formats/format.h"
#include "samples/stream.h"
#include "script/frame-names.h"
#include "script/from-profile.h"
#include "session/event-name.h"
#include "session/trace/tracing.h"

struct feed {
	const struct feed_opts *opts;
	struct sample_stream stream;
	struct frame_names names;
	struct selection *selection;

	struct strlist event_names;
	VECTOR(struct script_event) events;
	VECTOR(bool) wanted_events;
	bool has_wanted_event;

	uint64_t now; /* These three are of the sample at hand. */
	VECTOR(struct stack_entry) frames;
	char unnamed_comm[sizeof(":-2147483648")];
};

static void feed__exit(struct feed *feed)
{
	selection__delete(feed->selection);
	frame_names__exit(&feed->names);
	sample_stream__exit(&feed->stream);
	strlist__exit(&feed->event_names);
	vector__exit(&feed->events);
	vector__exit(&feed->wanted_events);
	vector__exit(&feed->frames);
}

/* For a tracepoint's %pS. It moves *@address to the function's start. */
static char *feed__name_kernel_code(void *self, unsigned long long *address, char **module)
{
	struct feed *feed = self;
	struct mapping mapping = space__find(&feed->stream.machine.kernel, *address, feed->now);
	struct mapped_address code = { *address, *address - mapping.bias,
				       .object = mapping.object };
	const struct named_frame *frame = frame_names__find(&feed->names, &code);

	*address -= frame->symbol_offset;
	return (char *)frame->symbol;
}

static int feed__add_event(struct feed *feed, const struct evsel *evsel, struct error *err)
{
	const struct script_sink *sink = feed->opts->sink;
	const struct perf_header *header = feed->stream.header;
	const char *name = *vector__push(&feed->event_names, evsel__name(evsel, header));
	AUTO_FREE char *counts = evsel__counts(evsel, header);
	bool is_wanted = load_opts__want_event(feed->opts->load, name, counts);
	struct script_event event = { feed->stream.path, name, evsel->index, evsel->attr,
				      .is_dummy = evsel__is_dummy(evsel) };
	struct tep_event *format = perf_header__format(header, evsel->index);

	if (format && tep_set_function_resolver(format->tep, feed__name_kernel_code, feed))
		out_of_memory();
	vector__push(&feed->events, event);
	vector__push(&feed->wanted_events, is_wanted);
	feed->has_wanted_event |= is_wanted;
	return is_wanted && sink->event ? sink->event(sink->context, &event, err) : 0;
}

/* In a pipe, events and their names come after the header, so call this when a sample has come. */
static int feed__add_new_events(struct feed *feed, struct error *err)
{
	const struct evlist *evlist = &feed->stream.header->evlist;
	int ret = 0;

	while (!ret && feed->events.len < evlist->evsels.len)
		ret = feed__add_event(feed, &evlist->evsels.items[feed->events.len], err);
	if (ret || feed->has_wanted_event)
		return ret;
	return error__no_event(err, feed->stream.path, feed->opts->load->event, &feed->event_names);
}

static const char *feed__comm(struct feed *feed, const struct resolved_sample *resolved)
{
	if (resolved->comm)
		return pool__string(&feed->stream.machine.threads.names, resolved->comm->name);
	snprintf(feed->unnamed_comm, sizeof(feed->unnamed_comm), ":%d", resolved->sample->tid);
	return feed->unnamed_comm;
}

static int feed__select(void *self, const struct resolved_sample *resolved, struct error *err)
{
	struct feed *feed = self;
	int ret = feed__add_new_events(feed, err);

	if (ret || !feed->wanted_events.items[resolved->sample->evsel])
		return ret;
	return !feed->selection ||
	       selection__admits(feed->selection, feed__comm(feed, resolved),
				 frame_names__find(&feed->names, &resolved->ip));
}

static int feed__pass_on(struct feed *feed, const struct resolved_sample *resolved,
			 struct error *err)
{
	const struct script_sink *sink = feed->opts->sink;
	const struct perf_header *header = feed->stream.header;
	const struct sample *sample = resolved->sample;
	const struct sample_parts *parts = sample->parts;
	struct tep_event *format =
		parts && parts->raw ? perf_header__format(header, sample->evsel) : NULL;
	size_t depth = feed_opts__depth(feed->opts, 1 + resolved->nr_callers);

	feed->now = sample->time;
	vector__reserve(&feed->frames, depth);
	frame_names__find_stack(&feed->names, &resolved->ip, 1, feed->frames.items);
	frame_names__find_stack(&feed->names, resolved->callers, depth - 1, feed->frames.items + 1);

	struct script_sample named = {
		.sample = sample,
		.event = &feed->events.items[sample->evsel],
		.comm = feed__comm(feed, resolved),
		.tracing = header->tracing,
		.frames = feed->frames.items,
		.nr_frames = depth,
	};

	if (format && tep_event__fits(format, parts->raw, parts->raw_size))
		named.format = format;
	return sink->sample(sink->context, &named, err);
}

static int feed__add(void *self, unsigned int lane, const struct resolved_sample *batch,
		     size_t count, struct error *err)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < count; i++)
		ret = feed__pass_on(self, &batch[i], err);
	return ret;
}

static int script__from_recording(const struct feed_opts *opts, struct load_job *job,
				  struct error *err)
{
	unsigned int needs = feed_opts__needs(opts);
	CLEANUP(feed__exit) struct feed feed = { opts, .selection = selection__new(opts->names) };
	struct sample_stream *stream = &feed.stream;
	struct sample_stream_opts from = {
		.consumer = { feed__add, feed__select, .context = &feed },
		.filter = &job->input->filter,
		.dsos = job->dsos,
		.symbols = &job->input->symbols,
		.nr_lanes = 1,
		.parts = opts->sink->parts | (needs & NEED_FIELDS ? PERF_SAMPLE_RAW : 0),
		.with_callers = needs & NEED_STACK,
		.without_guests = true,
		.in_order = true,
		.dump = job->opts->dump,
	};
	int status = sample_stream__open(stream, job->input->path, &job->window, &from, err) ?: 1;

	feed.names = (struct frame_names){ stream, .needs = needs };
	while (status > 0) {
		status = sample_stream__step(stream, err);
		frame_names__forget_unmapped(&feed.names);
		if (opts->sink->pause && session__is_live(stream->session))
			opts->sink->pause(opts->sink->context);
	}
	status = status ?: feed__add_new_events(&feed, err);
	if (status)
		return status;
	sample_stream__warn(stream, opts->warnings);
	frame_names__warn(&feed.names, opts->warnings);
	sample_stream__warn_of_stacks(stream, opts->warnings);
	selection__warn(feed.selection, opts->warnings);
	return 0;
}

/* Only a recording has an order. Any other input is loaded as a profile first. */
int script__feed(const struct feed_opts *opts, struct error *err)
{
	struct load_opts load = *opts->load;
	SCOPED(dsos) dsos = dsos__new();
	CLEANUP(load_job__exit) struct load_job job = { opts->input, &load, .dsos = dsos };

	load.alone = true;
	load.needs = (feed_opts__needs(opts) & ~NEED_FIELDS) | NEED_SYMBOL | NEED_STACK |
		     NEED_COMM | NEED_THREAD | NEED_CPU;

	int ret = load_job__open(&job, err);

	if (!ret && load_job__is_recording(&job))
		return script__from_recording(opts, &job, err);
	ret = ret ?: load_job__read(&job, err);
	return ret ?: script__from_profile(opts, job.profiles.items[0], err);
}
