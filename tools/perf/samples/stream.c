// SPDX-License-Identifier: GPL-2.0
#include "samples/stream.h"

#include <inttypes.h>

#include "samples/jit-code.h"
#include "session/event-name.h"

/* A piece stands for this many bytes of samples, so that it stays in a processor's own cache. */
enum { PIECE_BYTES = 128 << 10 };

/* The lookups for the previous sample. Its neighbours in a buffer mostly need the same. */
struct last_lookups {
	int32_t pid, tid, cpu;
	struct thread_view view;
	struct recent_mappings user, kernel;
	bool is_new; /* No sample has joined the piece since the thread was looked up. */
};

/* A filter on a field that was not recorded would quietly keep everything or nothing. */
static int sample_filter__check(const struct sample_filter *filter, const struct evlist *evlist,
				const char *path, struct error *err)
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
					"%s: its samples lack what %s needs; record again%s", path,
					filters[i].option, filters[i].remedy);
	return 0;
}

/* In a pipe, events may be described at any time. */
static void sample_stream__check_new_events(struct sample_stream *stream)
{
	const struct evlist *evlist = &stream->header->evlist;
	struct delivery *delivery = &stream->delivery;

	if (!delivery->failure && stream->nr_checked_events < evlist->evsels.len)
		delivery->failure = sample_filter__check(stream->opts.filter, evlist, stream->path,
							 &delivery->err);
	stream->nr_checked_events = evlist->evsels.len;
}

static ALWAYS_INLINE struct mapped_address map_ip(const struct sample *sample,
						  const struct space *space,
						  struct recent_mappings *recent, uint16_t level)
{
	recent_mappings__aim(recent, space, sample->time);

	const struct mapping *mapping = recent_mappings__find(recent, sample->ip);

	return (struct mapped_address){ sample->ip, sample->ip - mapping->bias, mapping->object,
					level, 0 };
}

static uint32_t sample_stream__guest_object(struct sample_stream *stream)
{
	if (!stream->guest_object) {
		pipeline__drain(stream->delivery.pipeline); /* Its lanes read the objects. */
		stream->guest_object = objects__of_name(&stream->machine.objects, "[guest]");
	}
	return stream->guest_object;
}

static ALWAYS_INLINE void sample_stream__resolve(struct sample_stream *stream,
						 struct last_lookups *last,
						 const struct sample *sample,
						 struct resolved_sample *resolved)
{
	struct machine *machine = &stream->machine;
	struct thread_view *view = &last->view;

	if (unlikely(sample->tid != last->tid || sample->pid != last->pid ||
		     sample->cpu != last->cpu ||
		     sample->time - view->from >= view->until - view->from)) {
		*view = threads__find(&machine->threads, sample->pid, sample->tid, sample->time);
		last->pid = sample->pid;
		last->tid = sample->tid;
		last->cpu = sample->cpu;
		last->is_new = true;
	}
	/* One by one, since the compiler would clear the whole of it with a slow instruction. */
	resolved->sample = sample;
	resolved->thread = view->thread;
	resolved->space = view->thread->space;
	resolved->comm = view->comm;
	resolved->callers = NULL;
	resolved->nr_callers = resolved->nr_alike = 0;
	resolved->is_reduced = resolved->is_deferred = resolved->is_truncated = false;
	resolved->starts_run = last->is_new;
	if (likely(sample->cpumode == PERF_RECORD_MISC_USER))
		resolved->ip = map_ip(sample, resolved->space, &last->user, '.');
	else if (sample->cpumode == PERF_RECORD_MISC_KERNEL)
		resolved->ip = map_ip(sample, &machine->kernel, &last->kernel, 'k');
	else if (sample__is_of_guest(sample)) /* We cannot name its code, so all is at offset 0. */
		resolved->ip = (struct mapped_address){
			sample->ip, .object = sample_stream__guest_object(stream), .level = 'k'
		};
	else
		resolved->ip = (struct mapped_address){ sample->ip, sample->ip, .level = 'H' };
}

/* How many of the samples between @first and @end differ from it only in ip, time and period. */
static ALWAYS_INLINE uint32_t count_alike(const struct sample *first, const struct sample *end,
					  const struct last_lookups *last)
{
	const size_t start = offsetof(struct sample, pid), size = sizeof(*first) - start;
	bool is_user = first->cpumode == PERF_RECORD_MISC_USER;
	struct mapping mapping = is_user ? last->user.kept[0] : last->kernel.kept[0];
	const struct sample *next = first + 1;

	if (!is_user && first->cpumode != PERF_RECORD_MISC_KERNEL)
		return 0;
	mapping.from = max(mapping.from, last->view.from);
	mapping.until = max(min(mapping.until, last->view.until), mapping.from);
	while (next < end && mapping__covers(&mapping, next->ip, next->time) &&
	       !memcmp((const char *)next + start, (const char *)first + start, size))
		next++;
	return next - first - 1;
}

static bool sample_filter__admits_thread(const struct sample_filter *filter, int32_t pid,
					 int32_t tid)
{
	return ranges__admit(&filter->pids, (uint32_t)pid) &&
	       ranges__admit(&filter->tids, (uint32_t)tid);
}

static bool sample_stream__keeps(const struct sample_stream *stream, const struct sample *sample)
{
	/* A deferred chain may complete a sample of another time or processor. */
	if (sample->is_late_chain)
		return true;
	if ((stream->opts.without_guests && sample__is_of_guest(sample)) ||
	    !sample_filter__admits_thread(stream->opts.filter, sample->pid, sample->tid))
		return false;
	return sample_stream__covers(stream, sample->time, sample->cpu) ||
	       (sample_stream__has_timeline(stream) &&
		sample_stream__evsel(stream, sample)->kind == EVSEL_SWITCH);
}

static bool sample_stream__drops(struct sample_stream *stream, const struct sample *sample,
				 struct sample_piece *piece)
{
	if (sample_stream__keeps(stream, sample))
		return false;
	stream->dropped_untimed |= stream->times.len && sample->time >= FAKE_TIME;
	stream->nr_dropped++;
	if (stream->opts.consumer.dropped)
		vector__push(&piece->dropped, sample);
	return true;
}

static bool sample_stream__selects(struct sample_stream *stream,
				   const struct resolved_sample *resolved)
{
	const struct sample_consumer *consumer = &stream->opts.consumer;
	struct delivery *delivery = &stream->delivery;
	int status = delivery->failure;

	status = status ?: consumer->select(consumer->context, resolved, &delivery->err);
	if (status < 0)
		delivery->failure = status;
	return status > 0;
}

static void sample_stream__fill_piece(struct sample_stream *stream, struct sample_piece *piece,
				      const struct sample *sample, const struct sample *end)
{
	const struct sample_filter *filter = stream->opts.filter;
	bool filtered =
		stream->times.len || filter->cpus.len || filter->pids.len || filter->tids.len;
	bool with_callers = stream->opts.with_callers || sample_stream__has_timeline(stream);
	bool with_alike = stream->opts.with_alike && !filtered && !with_callers;
	struct last_lookups last = { 0 };

	piece->wants_callers = with_callers;
	vector__reserve(&piece->resolved, end - sample);
	for (; sample < end; sample++) {
		struct resolved_sample *resolved = &piece->resolved.items[piece->resolved.len];

		if (unlikely(filtered || sample__is_of_guest(sample)) &&
		    sample_stream__drops(stream, sample, piece))
			continue;
		sample_stream__resolve(stream, &last, sample, resolved);
		if (unlikely(sample->is_late_chain))
			stream->nr_samples--;
		else if (stream->opts.consumer.select && !sample_stream__selects(stream, resolved))
			continue;
		last.is_new = false;
		if (with_alike) {
			resolved->nr_alike = count_alike(sample, end, &last);
			sample += resolved->nr_alike;
		}
		piece->resolved.len++;
	}
}

/* Afterwards no other thread is at work, until more samples are added. */
static void sample_stream__pause(void *self)
{
	struct sample_stream *stream = self;

	delivery__drain(&stream->delivery);
	vector__for_each(&stream->switches.marks, mark)
		timeline__add(&stream->timeline, *mark);
	stream->switches.marks.len = 0;
}

static void sample_stream__add_samples(void *self, struct samples *samples)
{
	struct sample_stream *stream = self;
	size_t step = PIECE_BYTES / (samples__bytes(samples) / samples->len) ?: 1;

	sample_stream__pause(stream);
	sample_stream__check_new_events(stream);
	stream->nr_samples += samples->len;
	/* The session reads on into the buffer that it gets in exchange. */
	if (stream->opts.nr_lanes > 1) {
		samples__exchange(samples, &stream->in_delivery);
		samples = &stream->in_delivery;
	}
	for (size_t first = 0; first < samples->len; first += step) {
		sample_stream__fill_piece(stream, delivery__next_piece(&stream->delivery),
					  samples->items + first,
					  samples->items + min(first + step, samples->len));
		delivery__send(&stream->delivery);
	}
}

static void sample_stream__add_mark(struct sample_stream *stream, struct mark mark)
{
	if (sample_stream__has_timeline(stream) &&
	    sample_filter__admits_thread(stream->opts.filter, mark.pid, mark.tid))
		timeline__add(&stream->switches, mark);
}

static void sample_stream__add_switch(void *self, const struct context_switch *event)
{
	struct mark mark = { event->time, event->pid, event->tid, .cpu = event->cpu,
			     .kind = MARK_SWITCH_IN };

	if (event->is_out)
		mark.kind = event->is_preempted ? MARK_PREEMPT : MARK_BLOCK;
	sample_stream__add_mark(self, mark);
}

static void sample_stream__add_side_band(void *self, const struct side_band *event)
{
	struct sample_stream *stream = self;
	struct mark mark = { event->time, event->pid, event->tid, .cpu = -1 };

	delivery__drain(&stream->delivery);
	machine__apply(&stream->machine, event);
	machine__follow_jitdump(&stream->machine, event, stream->path, stream->header,
				&stream->finder);
	if (event->type == SIDE_BAND_FORK)
		mark.kind = MARK_FORK;
	else if (event->type == SIDE_BAND_EXIT)
		mark.kind = MARK_EXIT;
	else if (event->type == SIDE_BAND_COMM && event->is_exec)
		mark.kind = MARK_EXEC;
	else
		return;
	sample_stream__add_mark(stream, mark);
}

static bool sample_stream__is_jit_code(void *self, uint32_t jit, const struct mapping *memory)
{
	const struct sample_stream *stream = self;
	const struct binary_finder *finder = &stream->finder;
	struct object object =
		objects__identified(&stream->machine.objects, jit, &stream->header->build_ids);
	SCOPED(dso) dso = dso__new(finder->dsos, &object, finder->env, finder->opts);

	return dso__lists_code_in(dso, memory->start, memory->end);
}

static int sample_stream__find_times(struct sample_stream *stream, struct error *err)
{
	const struct sample_filter *filter = stream->opts.filter;
	uint64_t first = 0, last = 0;

	if (filter->slices.len && session__sample_times(stream->session, &first, &last, err))
		return -EIO;
	vector__append(&stream->times, filter->times.items, filter->times.len);
	vector__for_each(&filter->slices, slice)
		vector__push(&stream->times, time_slice__range(slice, first, last));
	return 0;
}

int sample_stream__open(struct sample_stream *stream, const char *path, struct window *window,
			const struct sample_stream_opts *opts, struct error *err)
{
	struct session_opts session_opts = {
		.tool = &stream->tool,
		.parts = opts->parts | (opts->with_callers ? STACK_PARTS : 0),
		.switch_parts = opts->with_timeline ? STACK_PARTS : 0,
		.in_order = opts->in_order,
		.nr_threads = opts->nr_lanes,
		.dump = opts->dump,
	};

	stream->opts = *opts;
	stream->path = path;
	stream->tool = (struct perf_tool){ sample_stream__add_side_band, sample_stream__add_samples,
					   stream, sample_stream__add_switch,
					   .pause = sample_stream__pause };
	stream->delivery.consumer = opts->consumer;
	stream->delivery.nr_lanes = opts->nr_lanes;
	stream->delivery.deferred.in_order = opts->in_order;
	stream->delivery.deferred.keeps_parts = opts->parts;
	machine__init(&stream->machine);
	stream->session = session__new(window, &session_opts, err);
	if (!stream->session)
		return -EIO;
	stream->header = session__header(stream->session);
	stream->finder = (struct binary_finder){ opts->dsos, &stream->header->env, opts->symbols };
	stream->machine.is_jit_code = sample_stream__is_jit_code;
	stream->machine.context = stream;
	delivery__init(&stream->delivery, &stream->machine, stream->header, &stream->finder);
	return sample_stream__find_times(stream, err);
}

void sample_stream__exit(struct sample_stream *stream)
{
	delivery__exit(&stream->delivery);
	samples__exit(&stream->in_delivery);
	timeline__exit(&stream->switches);
	vector__exit(&stream->times);
	timeline__exit(&stream->timeline);
	machine__exit(&stream->machine);
	session__delete(stream->session);
}

static int sample_stream__failure(const struct sample_stream *stream, struct error *err)
{
	int failure = stream->delivery.failure;

	if (failure)
		*err = stream->delivery.err;
	return failure;
}

int sample_stream__flush(struct sample_stream *stream, struct error *err)
{
	session__flush(stream->session);
	sample_stream__pause(stream);
	sample_stream__check_new_events(stream);
	delivery__flush(&stream->delivery);
	return sample_stream__failure(stream, err);
}

int sample_stream__step(struct sample_stream *stream, struct error *err)
{
	int status = session__step(stream->session, err);

	if (!status)
		return sample_stream__flush(stream, err);
	/* An earlier piece may have a fault of its own, which then comes first. */
	if (status < 0)
		sample_stream__pause(stream);
	return sample_stream__failure(stream, err) ?: status;
}

void sample_stream__warn(const struct sample_stream *stream, struct strlist *warnings)
{
	session__add_warnings(stream->session, stream->nr_samples, warnings);
	if (stream->dropped_untimed)
		strlist__printf(
			warnings,
			"%s: --time leaves out the waits that perf record --off-cpu summed over the "
			"whole recording. Record with --switch-events to see those of a part",
			stream->path);
	if (stream->nr_samples && stream->nr_dropped == stream->nr_samples)
		strlist__printf(
			warnings,
			"%s: none of its %" PRIu64 " samples is kept. Check --time, --cpu, "
			"--pid and --tid; script and --match=exact also leave out the samples of "
			"guests",
			stream->path, stream->nr_samples);
}

void sample_stream__warn_of_stacks(struct sample_stream *stream, struct strlist *warnings)
{
	if (stream->opts.with_callers)
		delivery__warn(&stream->delivery, stream->path, warnings);
}
