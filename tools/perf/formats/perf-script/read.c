// SPDX-License-Identifier: GPL-2.0
#include "formats/perf-script/read.h"

#include "formats/perf-script/events.h"
#include "formats/perf-script/missing-dsos.h"
#include "session/limits.h"

#define GOOD_COMMAND "perf script -F comm,pid,tid,time,period,event,ip,sym,dso"
/* Where perf cannot unwind a stack, it leaves out even the function that was running. */
#define EMPTY_STACKS "where its stacks are empty, add -G"

enum { LINES_PER_REPORT = 1 << 16, MIN_WARNED_PERCENT = 1 };

/* The sample whose head has been read, and whose stack may follow. */
struct open_sample {
	bool is_open, is_wanted;
	bool has_head; /* With -F ip,sym, only blank lines part the stacks. */
	bool has_stack; /* If so, what looked like a frame in its head was a data address. */
	uint32_t event, labels;
	uint64_t period;
	size_t last_line;
};

struct text_reader {
	struct load_job *job;
	struct profile *profile;
	struct lines lines;
	struct builder builder;
	struct text_events events;
	struct text_frames frames;
	struct ranges times; /* What --time admits. */
	HASHMAP(struct { uint64_t key; }) threads; /* By pid and tid, in step with the profile's. */
	struct open_sample sample;
	unsigned int fields; /* Those that any head had. */
	uint64_t nr_samples; /* With those that a filter dropped. */
	uint64_t nr_frameless; /* Samples without a frame, other than those of tracepoints. */
	struct range span; /* The times of the samples that were kept. */
	size_t nr_strays, first_stray; /* Lines that mean nothing to us. */
	/* The last of those. If a frame comes next, it was a head after all, as with -F
	 * comm,ip,sym. */
	struct {
		char *text;
		size_t number, indent;
	} stray;
};

static void text_reader__exit(struct text_reader *reader)
{
	lines__exit(&reader->lines);
	builder__exit(&reader->builder);
	hashmap__exit(&reader->events.list);
	text_frames__exit(&reader->frames);
	vector__exit(&reader->times);
	hashmap__exit(&reader->threads);
	free(reader->stray.text);
}

static void range__include(struct range *range, uint64_t value)
{
	*range = (struct range){ min(range->first, value), max(range->last, value) };
}

/* Percent slices need the times of the first and the last sample, which takes a pass of its own. */
static void text_reader__choose_times(struct text_reader *reader)
{
	const struct sample_filter *filter = &reader->job->input->filter;
	struct range span = { .first = UINT64_MAX };
	const char *line;

	vector__for_each(&filter->times, range)
		vector__push(&reader->times, *range);
	if (!filter->slices.len)
		return;
	while ((line = lines__next(&reader->lines))) {
		struct sample_head head = sample_head__parse(line, reader->lines.indent);

		if (head.fields & HEAD_TIME && !is_header_line(&head, line) &&
		    !sample_head__record(&head))
			range__include(&span, head.time);
	}
	lines__rewind(&reader->lines);
	vector__for_each(&filter->slices, slice)
		vector__push(&reader->times,
			     time_slice__range(slice, min(span.first, span.last), span.last));
}

static int text_reader__check_filter(const struct text_reader *reader,
				     const struct sample_head *head, struct error *err)
{
	const struct sample_filter *filter = &reader->job->input->filter;
	const char *option, *field;

	if (reader->times.len && !(head->fields & HEAD_TIME))
		option = "--time", field = "time";
	else if (filter->cpus.len && !(head->fields & HEAD_CPU))
		option = "--cpu", field = "cpu";
	else if (filter->tids.len && !(head->fields & HEAD_TID))
		option = "--tid", field = "tid";
	/* A thread of another number may still belong to the process. */
	else if (!ranges__admit(&filter->pids, head->pid) && !(head->fields & HEAD_PID))
		option = "--pid", field = "pid";
	else
		return 0;
	return error__set(err, -EINVAL,
			  "%s: line %zu lacks what %s needs; print it with 'perf script -F +%s'",
			  reader->lines.path, reader->lines.number, option, field);
}

static bool text_reader__wants(const struct text_reader *reader, const struct sample_head *head)
{
	const struct sample_filter *filter = &reader->job->input->filter;

	return ranges__admit(&reader->times, head->time) &&
	       ranges__admit(&filter->cpus, head->cpu) && ranges__admit(&filter->pids, head->pid) &&
	       ranges__admit(&filter->tids, head->tid);
}

static uint32_t text_reader__comm(struct text_reader *reader, struct substring comm)
{
	if (!comm.len)
		return builder__string(&reader->builder, UNKNOWN_TEXT);
	if (!memchr(comm.text, '\\', comm.len))
		return pool__add(&reader->profile->strings, comm.text, comm.len);

	AUTO_FREE char *name = substring__unescape(comm);

	return builder__string(&reader->builder, name);
}

static uint32_t text_reader__labels(struct text_reader *reader, const struct sample_head *head)
{
	struct profile *profile = reader->profile;
	uint64_t key = (uint64_t)head->pid << 32 | (uint32_t)head->tid;
	struct labels labels = { text_reader__comm(reader, head->comm),
				 hashmap__id(&reader->threads, &key), .cpu = head->cpu };

	if (labels.thread == profile->threads.len)
		vector__push(&profile->threads, { head->pid, head->tid, .first_seen = head->time });
	profile->threads.items[labels.thread].comm = labels.comm;
	return builder__labels(&reader->builder, &labels);
}

static void text_reader__close_sample(struct text_reader *reader)
{
	const struct open_sample *sample = &reader->sample;

	if (sample->is_wanted) {
		struct cost cost = cost__spread(1, sample->period);

		if (!reader->frames.stack.len &&
		    !reader->events.list.items[sample->event].is_tracepoint)
			reader->nr_frameless++;
		text_frames__take_stack(&reader->frames);

		struct sample_key key = builder__take_stack(&reader->builder);

		key.event = sample->event;
		key.labels = sample->labels;
		builder__add(&reader->builder, &key, &cost);
		reader->events.list.items[key.event].period_sum += cost.period;
	}
	reader->frames.stack.len = 0;
	reader->sample = (struct open_sample){ 0 };
}

static int text_reader__open_sample(struct text_reader *reader, const struct sample_head *head,
				    struct error *err)
{
	uint32_t event = text_events__find(&reader->events, head);
	long double period = text_events__period(&reader->events, event, head);

	if (period + reader->events.list.items[event].period_sum > MAX_TOTAL)
		return error__set(err, -ERANGE,
				  "%s: by line %zu its periods add up to more than 2^63",
				  reader->lines.path, reader->lines.number);
	reader->fields |= head->fields;
	reader->nr_samples++;
	reader->sample = (struct open_sample){
		.is_open = true,
		.is_wanted = text_reader__wants(reader, head),
		.event = event,
		.period = (uint64_t)period,
	};
	if (reader->sample.is_wanted) {
		reader->sample.labels = text_reader__labels(reader, head);
		if (head->fields & HEAD_TIME)
			range__include(&reader->span, head->time);
	}
	return text_reader__check_filter(reader, head, err);
}

static int text_reader__read_head(struct text_reader *reader, const struct sample_head *head,
				  struct error *err)
{
	struct open_sample *sample = &reader->sample;
	const char *record = sample_head__record(head), *frame;

	/* A text may start within a stack, whose head was cut off. */
	if (sample->is_open && !sample->has_head && reader->nr_samples == 1) {
		sample->is_wanted = false;
		reader->nr_samples = 0;
		reader->events.list.items[sample->event].has_samples = false;
	}
	text_reader__close_sample(reader);
	if (record) {
		if (starts_with(record, "LOST lost "))
			reader->profile->lost += strtoull(record + strlen("LOST lost "), NULL, 10);
		return 0;
	}
	if (text_reader__open_sample(reader, head, err))
		return -EINVAL;
	sample->has_head = true;
	frame = sample_head__find_frame(head,
					reader->events.list.items[sample->event].is_tracepoint);
	if (frame)
		vector__push(&reader->frames.stack,
			     { .line = text_frames__add(&reader->frames, frame) });
	return 0;
}

static void text_reader__skip(struct text_reader *reader, const char *line)
{
	if (!reader->nr_strays++)
		reader->first_stray = reader->lines.number;
	free(reader->stray.text);
	reader->stray.text = xstrdup(line);
	reader->stray.number = reader->lines.number;
	reader->stray.indent = reader->lines.indent;
}

/* A head has the anchors of those before it, which tells it from a message of perf's. */
static bool text_reader__expects(const struct text_reader *reader, const struct sample_head *head)
{
	return !(reader->fields & HEAD_ANCHORS) || head->fields & HEAD_ANCHORS;
}

static int text_reader__reconsider_stray(struct text_reader *reader, struct error *err)
{
	AUTO_FREE char *line = steal(reader->stray.text);
	struct sample_head head = sample_head__parse(line, reader->stray.indent);

	if (reader->stray.number + 1 != reader->lines.number ||
	    !text_reader__expects(reader, &head))
		return 0;
	reader->nr_strays--;
	return text_reader__read_head(reader, &head, err);
}

static int text_reader__read_frame(struct text_reader *reader, uint32_t line, struct error *err)
{
	static const struct sample_head none = { .pid = -1, .tid = -1, .cpu = -1 };
	struct open_sample *sample = &reader->sample;

	if (unlikely(reader->stray.text) && text_reader__reconsider_stray(reader, err))
		return -EINVAL;
	/* A title right above the first stack passes for a comm, so a comm is no sign of heads. */
	if (unlikely(!(reader->fields & ~HEAD_COMM)) &&
	    (!sample->is_open ||
	     (sample->has_stack && reader->lines.number > sample->last_line + 1))) {
		text_reader__close_sample(reader);
		if (text_reader__open_sample(reader, &none, err))
			return -EINVAL;
	}
	if (!sample->has_stack)
		reader->frames.stack.len = 0;
	if (reader->frames.stack.len == MAX_STACK_DEPTH)
		return error__set(err, -E2BIG, "%s: line %zu is in a stack of more than %d frames",
				  reader->lines.path, reader->lines.number, MAX_STACK_DEPTH);
	sample->has_stack = true;
	sample->last_line = reader->lines.number;
	vector__push(&reader->frames.stack, { .line = line });
	return 0;
}

/* Takes @line if it is the source line of the frame above it. */
static bool text_reader__read_srcline(struct text_reader *reader, const char *line)
{
	struct text_frames *frames = &reader->frames;
	struct srcline_text srcline;

	if (!frames->stack.len || vector__last(&frames->stack)->srcline ||
	    !srcline_text__parse(&srcline, line))
		return false;
	vector__last(&frames->stack)->srcline = pool__add_string(&frames->srclines, line);
	reader->sample.last_line = reader->lines.number;
	return true;
}

static int text_reader__read_new_line(struct text_reader *reader, const char *line,
				      struct error *err)
{
	struct sample_head head = sample_head__parse(line, reader->lines.indent);
	size_t indent = reader->lines.indent;

	if (strlen(line) > MAX_NAME_SIZE)
		return error__set(err, -E2BIG, "%s: line %zu is longer than %d bytes",
				  reader->lines.path, reader->lines.number, MAX_NAME_SIZE);
	if (is_header_line(&head, line)) {
		text_events__read_header(&reader->events, line);
		return 0;
	}
	if (head.fields & HEAD_TIME || sample_head__record(&head))
		return text_reader__read_head(reader, &head, err);
	if (is_stack_line(&reader->lines, line))
		return text_reader__read_frame(reader, text_frames__add(&reader->frames, line),
					       err);
	if (is_unused_field(line))
		return 0;
	/* Where heads are bare comms, only the indent tells parse.c:1 from kworker/0:1. */
	if (head.fields == HEAD_COMM && !*head.rest && (indent || reader->fields & HEAD_ANCHORS) &&
	    text_reader__read_srcline(reader, line))
		return 0;
	if (sample_head__is_certain(&head) && text_reader__expects(reader, &head))
		return text_reader__read_head(reader, &head, err);
	/* A frame that has lost its indent, as when it was pasted. */
	if (reader->fields & HEAD_ANCHORS && starts_with_address(line) &&
	    frame_text__parse(line).has_symbol_field)
		return text_reader__read_frame(reader, text_frames__add(&reader->frames, line),
					       err);
	/* simpleperf's tracepoint fields and perf's namespaces take further lines, after two tabs.
	 */
	if (indent < 2 || line[-1] != '\t')
		text_reader__skip(reader, line);
	return 0;
}

static int text_reader__read_lines(struct text_reader *reader, struct error *err)
{
	const char *line;
	int failure = 0;

	while (!failure && (line = lines__next(&reader->lines))) {
		/* Nearly every line of a text with stacks is a frame that has come before. */
		uint32_t known =
			reader->sample.has_stack ? text_frames__find(&reader->frames, line) : 0;

		failure = known ? text_reader__read_frame(reader, known, err) :
				  text_reader__read_new_line(reader, line, err);
		if (reader->profile->events.len > MAX_EVENTS)
			return error__set(err, -E2BIG, "%s: it has more than %d events",
					  reader->lines.path, MAX_EVENTS);
		if (reader->lines.number % LINES_PER_REPORT == 0)
			load_job__report(reader->job, min((uint64_t)ftello(reader->lines.file),
							  reader->job->stored_size));
	}
	if (!failure)
		text_reader__close_sample(reader);
	return failure ?: lines__check(&reader->lines, err);
}

/* By default perf prints no frame for a tracepoint, whose counts are of use all the same. */
static int text_reader__check_symbols(const struct text_reader *reader, struct error *err)
{
	struct profile *profile = reader->profile;

	if (!reader->nr_samples)
		return error__set(err, -ENODATA, "%s: this text from perf script has no samples",
				  profile->path);
	if (reader->frames.has_symbols)
		return 0;
	vector__for_each(&reader->events.list, event)
		if (event->period_sum && !event->is_tracepoint)
			return error__set(err, -ENODATA,
					  "%s: this text from perf script does not name the "
					  "functions; print it with '" GOOD_COMMAND
					  "', and " EMPTY_STACKS,
					  profile->path);
	if (reader->job->opts->needs & NEED_SYMBOL && reader->frames.lines.len)
		strlist__printf(&profile->warnings,
				"%s: it does not name the functions; print it with '" GOOD_COMMAND
				"'",
				profile->path);
	return 0;
}

static void text_reader__warn(const struct text_reader *reader)
{
	struct profile *profile = reader->profile;

	if (reader->nr_frameless * 100 >= reader->nr_samples * MIN_WARNED_PERCENT)
		strlist__printf(
			&profile->warnings,
			"%s: %.2f%% of the samples have no frame; print the text again, and " EMPTY_STACKS,
			profile->path,
			100.0 * (double)reader->nr_frameless / (double)reader->nr_samples);
	if (reader->nr_strays)
		strlist__printf(&profile->warnings,
				"%s: line %zu is neither a sample nor a frame, and was skipped "
				"(%zu in all)",
				profile->path, reader->first_stray, reader->nr_strays);
}

static void text_reader__finish(struct text_reader *reader)
{
	struct profile *profile = reader->profile;
	unsigned int fields = reader->fields;

	profile->is_named = true;
	profile->lacks = (fields & HEAD_COMM ? 0 : NEED_COMM) | (fields & HEAD_CPU ? 0 : NEED_CPU) |
			 (fields & HEAD_TID ? 0 : NEED_THREAD) |
			 (fields & HEAD_EVENT ? 0 : LACKS_EXCLUSIONS);
	text_frames__infer_dsos(&reader->frames);
	text_frames__finish(&reader->frames, reader->job->opts->needs);
	if (reader->span.first <= reader->span.last) {
		profile->coverage.first_time = reader->span.first;
		profile->coverage.last_time = reader->span.last;
		profile->duration = reader->span.last - reader->span.first;
	}
	text_events__finish(&reader->events, (double)profile->lost / (double)reader->nr_samples);
	text_reader__warn(reader);
}

int perf_script__read(struct load_job *job, struct error *err)
{
	struct profile *profile = load_job__add_profile(job);
	CLEANUP(text_reader__exit)
	struct text_reader reader = { job, profile, .events.profile = profile,
				      .span.first = UINT64_MAX };
	int failure = load_job__open_lines(job, &reader.lines, err);

	if (failure)
		return failure;
	builder__init(&reader.builder, profile);
	text_frames__init(&reader.frames, &reader.builder);
	text_reader__choose_times(&reader);
	job->applied_times = true;
	failure = text_reader__read_lines(&reader, err) ?: text_reader__check_symbols(&reader, err);
	if (!failure)
		text_reader__finish(&reader);
	return failure;
}
