// SPDX-License-Identifier: GPL-2.0
/* From the nodes and samples of a .cpuprofile to weighted stacks. */
#include "formats/json/v8.h"

#include <math.h>

#include "formats/json/v8-inlining.h"
#include "session/limits.h"

enum {
	NSEC_PER_USEC = 1000,
	/* In a file that omits idle samples, a gap of more than so many intervals was idle. */
	PAUSE_INTERVALS = 4,
};

#define TOO_LONG "its times add up to more than 2^63 nanoseconds"

struct v8_reader {
	const struct load_job *job;
	struct builder builder;
	struct v8_file file;
	struct v8_inlining inlining;
	struct cost *costs; /* By node. */
	uint32_t *frames; /* By node: its frame without a line, plus one, once it is needed. */
	uint64_t frames_left;
};

static void v8_reader__exit(struct v8_reader *reader)
{
	builder__exit(&reader->builder);
	v8_file__exit(&reader->file);
	v8_inlining__exit(&reader->inlining);
	free(reader->costs);
	free(reader->frames);
}

static int sample__cmp_time(const void *left, const void *right, void *context)
{
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	const double *times = context;

	return compare(times[a], times[b]) ?: compare(a, b);
}

static int double__cmp(const void *left, const void *right)
{
	return compare(*(const double *)left, *(const double *)right);
}

/*
 * The usual time from one sample to the next, in microseconds: the median, or where most gaps may
 * be pauses, one of the shortest.
 */
static double v8_file__interval(const struct v8_file *file, const uint32_t *order)
{
	size_t count = file->times.len - 1;
	AUTO_FREE double *gaps = xcalloc(count, sizeof(*gaps));

	if (!count)
		return file->duration ?: max(file->times.items[0], 0.0);
	for (size_t i = 0; i < count; i++)
		gaps[i] = file->times.items[order[i + 1]] - file->times.items[order[i]];
	qsort(gaps, count, sizeof(*gaps), double__cmp);
	return gaps[count / (file->omits_idle ? 20 : 2)];
}

/*
 * A sample lasts until the next one, and the last for the usual interval. V8 takes some samples on
 * another thread and lists them late, with a negative delta.
 */
static const char *v8_reader__charge_times(struct v8_reader *reader)
{
	const struct v8_file *file = &reader->file;
	size_t count = file->times.len;
	AUTO_FREE uint32_t *order = xcalloc(count, sizeof(*order));
	double *times = file->times.items, interval, total = 0;

	for (size_t i = 0; i < count; i++)
		order[i] = i;
	qsort_r(order, count, sizeof(*order), sample__cmp_time, times);
	interval = v8_file__interval(file, order);
	for (size_t i = 0; i < count; i++) {
		double gap = i + 1 < count ? times[order[i + 1]] - times[order[i]] : interval;
		bool is_pause = file->omits_idle && gap > PAUSE_INTERVALS * interval;
		double period = round((is_pause ? interval : gap) * NSEC_PER_USEC);

		total += period;
		if (total >= (double)MAX_TOTAL)
			return TOO_LONG;
		cost__add(&reader->costs[file->samples.items[order[i]]],
			  &(struct cost){ 1, (uint64_t)period, period * period });
	}
	reader->builder.profile->duration = (uint64_t)total;
	return NULL;
}

/* Where samples have no times, or only their counts are left, they share the duration evenly. */
static const char *v8_reader__charge_counts(struct v8_reader *reader)
{
	const struct v8_file *file = &reader->file;
	double duration = file->duration * NSEC_PER_USEC;
	uint64_t total = file->samples.len;

	if (duration >= (double)(MAX_TOTAL / 2))
		return TOO_LONG;
	vector__for_each(&file->samples, node)
		reader->costs[*node].samples++;
	for (size_t i = 0; !file->samples.len && i < file->nodes.len; i++)
		total += reader->costs[i].samples = file->nodes.items[i].hit_count;
	for (size_t i = 0; total && i < file->nodes.len; i++) {
		uint64_t count = reader->costs[i].samples;
		double share = (double)count / (double)total;

		reader->costs[i] =
			cost__spread(count, duration ? (uint64_t)round(duration * share) : count);
	}
	reader->builder.profile->duration = (uint64_t)duration;
	return NULL;
}

/* Whether @node is one of the engine's own, such as "(idle)". */
static bool v8_reader__node_is(const struct v8_reader *reader, uint32_t node, const char *name)
{
	const struct json_frame *frame = &reader->file.nodes.items[node].frame;

	return !frame->file && !strcmp(profile__string(reader->builder.profile, frame->name), name);
}

static uint32_t v8_reader__frame(struct v8_reader *reader, uint32_t node)
{
	if (!reader->frames[node]) {
		struct json_frame frame = reader->file.nodes.items[node].frame;

		/* The oldest files have no columns. */
		frame.column = frame.column ?: 1;

		uint32_t function = builder__json_function(&reader->builder, &frame);

		reader->frames[node] =
			builder__line_frame(&reader->builder, reader->job, function, 0) + 1;
	}
	return reader->frames[node] - 1;
}

static const char *v8_reader__push_stack(struct v8_reader *reader, uint32_t leaf)
{
	struct builder *builder = &reader->builder;

	for (uint32_t node = leaf; node != NO_NODE;) {
		uint32_t parent = reader->file.nodes.items[node].parent;

		if (parent == NO_NODE && node != leaf && v8_reader__node_is(reader, node, "(root)"))
			break;
		if (builder->stack.len > reader->file.nodes.len)
			return "a node is its own ancestor";
		if (builder->stack.len == MAX_STACK_DEPTH)
			return TOO_DEEP;
		if (!reader->frames_left--)
			return TOO_MANY_FRAMES;
		vector__push(&builder->stack, v8_reader__frame(reader, node));
		node = parent;
	}
	return NULL;
}

/* The key of the stack of @leaf, or of @callee on top of it unless that is NO_NODE. */
static const char *v8_reader__key(struct v8_reader *reader, uint32_t callee, uint32_t leaf,
				  struct sample_key *key)
{
	struct builder *builder = &reader->builder;
	const char *fault;

	if (callee != NO_NODE)
		vector__push(&builder->stack, v8_reader__frame(reader, callee));
	fault = v8_reader__push_stack(reader, leaf);
	if (fault)
		return fault;
	if (!(reader->job->opts->needs & NEED_STACK))
		builder->stack.len = 1;
	*key = builder__take_stack(builder);
	return NULL;
}

/* Takes @samples of the samples of @cost, with their share of the rest. */
static struct cost cost__take(struct cost *cost, uint64_t samples)
{
	long double share = (long double)samples / cost->samples;
	struct cost part = { samples, (uint64_t)(cost->period * share),
			     cost->squares * (double)share };

	cost->samples -= part.samples;
	cost->period -= part.period;
	cost->squares -= part.squares;
	return part;
}

static void v8_reader__add_at_line(struct v8_reader *reader, struct sample_key key, uint32_t line,
				   const struct cost *cost)
{
	struct builder *builder = &reader->builder;
	uint32_t function = builder->profile->frames.items[key.frame].function;

	key.frame = builder__line_frame(builder, reader->job, function, line);
	builder->profile->events.items[0].coverage.sampled += (double)cost->period;
	builder__add(builder, &key, cost);
}

/*
 * Divides a node's cost by its ticks. A built-in function has the lines of its caller, and a line
 * before the function is that of inlined code, so neither is taken for the node's own.
 */
static const char *v8_reader__add_node(struct v8_reader *reader, uint32_t index)
{
	const struct v8_node *node = &reader->file.nodes.items[index];
	struct cost cost = reader->costs[index];
	struct sample_key own_key;
	const char *fault = v8_reader__key(reader, NO_NODE, index, &own_key);

	for (uint32_t i = 0; !fault && node->frame.line && i < node->nr_ticks; i++) {
		const struct v8_ticks *ticks = &reader->file.ticks.items[node->first_ticks + i];
		uint32_t callee = v8_inlining__callee(&reader->inlining, node, ticks->line);
		uint64_t count = min((uint64_t)ticks->count, cost.samples);
		struct sample_key key = own_key;

		if (!count || (callee == NO_NODE && ticks->line < node->frame.line))
			continue;

		struct cost part = cost__take(&cost, count);

		if (callee != NO_NODE)
			fault = v8_reader__key(reader, callee, index, &key);
		v8_reader__add_at_line(reader, key, ticks->line, &part);
	}
	if (!fault && cost.samples)
		v8_reader__add_at_line(reader, own_key, 0, &cost);
	return fault;
}

static const char *v8_reader__add_samples(struct v8_reader *reader)
{
	const char *fault = NULL;

	for (uint32_t node = 0; !fault && node < reader->file.nodes.len; node++)
		if (reader->costs[node].samples && !v8_reader__node_is(reader, node, "(idle)"))
			fault = v8_reader__add_node(reader, node);
	return fault;
}

static void v8_reader__add_event(struct v8_reader *reader)
{
	struct builder *builder = &reader->builder;
	bool is_time = reader->file.times.len || reader->file.duration;

	vector__push(&builder->profile->events,
		     { .name = builder__string(builder, is_time ? "cpu" : "samples"),
		       .counts = builder__string(builder, is_time ? "cpu-clock" : ""),
		       .unit = builder__string(builder, is_time ? "nanoseconds" : PLAIN_COUNTS) });
}

int v8_profile__read(struct load_job *job, struct error *err)
{
	CLEANUP(v8_reader__exit)
	struct v8_reader reader = { .job = job, .frames_left = load_job__frame_limit(job) };
	const char *fault;
	int failure;

	builder__init_json(&reader.builder, job);
	builder__no_labels(&reader.builder);
	failure = v8_file__parse(&reader.file, &reader.builder, job, err);
	if (failure)
		return failure;
	reader.costs = xcalloc(reader.file.nodes.len, sizeof(*reader.costs));
	reader.frames = xcalloc(reader.file.nodes.len, sizeof(*reader.frames));
	v8_file__locate_inlined(&reader.file);
	v8_inlining__init(&reader.inlining, &reader.file);
	v8_reader__add_event(&reader);
	fault = reader.file.times.len ? v8_reader__charge_times(&reader) :
					v8_reader__charge_counts(&reader);
	fault = fault ?: v8_reader__add_samples(&reader);
	return fault ? v8_file__refuse(job, fault, err) : 0;
}
