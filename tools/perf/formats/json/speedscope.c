// SPDX-License-Identifier: GPL-2.0
/* From the sums of a speedscope file to one profile, with an event for each quantity. */
#include "formats/json/speedscope.h"

#include <math.h>

#include "formats/estimate.h"
#include "formats/json/speedscope-file.h"
#include "profile/scale.h"

enum { FRACTION_DECIMALS = 6 };

#define FILTERED UINT32_MAX

static const struct {
	const char *name, *counts, *unit;
} event_words[NR_QUANTITIES] = {
	[OF_TIME] = { "time", "cpu-clock", "nanoseconds" },
	[OF_BYTES] = { "bytes", "bytes", "bytes" },
	[OF_COUNTS] = { "samples", "", PLAIN_COUNTS },
};

struct speedscope_reader {
	const struct load_job *job;
	struct builder builder;
	struct speedscope_file file;
	uint32_t *frames; /* By the file's frames: the profile's plus one, once it is needed. */
	uint32_t *labels; /* By thread, or FILTERED. */
};

static void speedscope_reader__exit(struct speedscope_reader *reader)
{
	builder__exit(&reader->builder);
	speedscope_file__exit(&reader->file);
	free(reader->frames);
	free(reader->labels);
}

/* Ids differ from run to run: py-spy writes `Thread 41 "MainThread"`, and .NET `Thread (41)`. */
static uint32_t builder__thread_name(struct builder *builder, const char *name)
{
	const char *open = strchr(name, '"'), *close = strrchr(name, '"');

	if ((starts_with(name, "Thread ") || starts_with(name, "Process ")) && open &&
	    close > open + 1)
		return pool__add(&builder->profile->strings, open + 1, close - open - 1);
	if (starts_with(name, "Thread (") || (starts_with(name, "Thread ") && open))
		name = "Thread";
	return builder__string(builder, *name ? name : UNKNOWN_TEXT);
}

/* The format has no thread ids, so the profiles are numbered from 1. */
static void speedscope_reader__label_threads(struct speedscope_reader *reader)
{
	const struct sample_filter *filter = &reader->job->input->filter;
	unsigned int needs = reader->job->opts->needs;
	struct builder *builder = &reader->builder;

	builder->profile->lacks &= ~(NEED_COMM | NEED_THREAD);
	reader->labels = xcalloc(reader->file.threads.len, sizeof(*reader->labels));
	for (size_t i = 0; i < reader->file.threads.len; i++) {
		const char *name =
			profile__string(builder->profile, reader->file.threads.items[i].name);
		int32_t id = (int32_t)i + 1;
		struct profile_thread thread = { id, id, builder__thread_name(builder, name), i };
		struct labels labels = {
			.comm = needs & NEED_COMM ? thread.comm : 0,
			.thread = needs & NEED_THREAD ? builder__thread(builder, &thread) : 0,
			.cpu = -1,
		};
		bool admitted =
			ranges__admit(&filter->pids, id) && ranges__admit(&filter->tids, id);

		reader->labels[i] = admitted ? builder__labels(builder, &labels) : FILTERED;
	}
}

/*
 * Where a frame has a column, it came from a JavaScript engine and gives the start of its function.
 * Python's profilers give the position that was running, so there a column would split a function.
 */
static uint32_t speedscope_reader__add_frame(struct speedscope_reader *reader,
					     struct json_frame frame)
{
	struct builder *builder = &reader->builder;

	if (ends_with(profile__string(builder->profile, frame.file), ".py"))
		frame.column = 0;
	/* speedscope's own export writes "(anonymous app.js:12)". */
	if (frame.column &&
	    starts_with(profile__string(builder->profile, frame.name), "(anonymous"))
		frame.name = 0;
	return builder__line_frame(builder, reader->job, builder__json_function(builder, &frame),
				   frame.column ? 0 : frame.line);
}

/* dotnet-trace and pyinstrument end a stack with a frame that stands for its caller's own time. */
static bool is_self_marker(const char *name)
{
	return !strcmp(name, "CPU_TIME") || !strcmp(name, "[self]");
}

static const char *speedscope_reader__push_stack(struct speedscope_reader *reader, uint32_t id)
{
	const struct speedscope_file *file = &reader->file;
	const uint32_t *indexes = pool__data(&file->stacks, id);
	struct builder *builder = &reader->builder;

	for (size_t i = pool__size(&file->stacks, id) / sizeof(*indexes); i--;) {
		uint32_t index = indexes[i];

		if (index >= file->frames.len)
			return "a frame is missing";

		const struct json_frame *frame = &file->frames.items[index];

		if (i && !builder->stack.len &&
		    is_self_marker(profile__string(builder->profile, frame->name)))
			continue;
		if (!reader->frames[index])
			reader->frames[index] = speedscope_reader__add_frame(reader, *frame) + 1;
		if (!builder->stack.len || reader->job->opts->needs & NEED_STACK)
			vector__push(&builder->stack, reader->frames[index] - 1);
	}
	if (!builder->stack.len)
		vector__push(&builder->stack, builder__named_frame(builder, UNKNOWN_TEXT, '.'));
	return NULL;
}

/* What the threads of one quantity have in all. */
struct quantity_survey {
	bool is_present, is_evented;
	bool repeats; /* A thread lists a stack more than once. */
	long double total;
};

static struct quantity_survey speedscope_file__survey(const struct speedscope_file *file,
						      enum speedscope_quantity quantity)
{
	struct quantity_survey survey = { 0 };

	vector__for_each(&file->threads, thread) {
		survey.is_present |= thread->quantity == quantity;
		survey.is_evented |= thread->quantity == quantity && thread->is_evented;
	}
	vector__for_each(&file->sums, sum) {
		if (file->threads.items[sum->key.thread].quantity != quantity)
			continue;
		survey.total += sum->weight;
		survey.repeats |= sum->samples > 1;
	}
	return survey;
}

static const char *speedscope_reader__add_sums(struct speedscope_reader *reader,
					       enum speedscope_quantity quantity)
{
	struct builder *builder = &reader->builder;
	struct profile_event *event = vector__last(&builder->profile->events);
	double scale = (double)power_of_ten(event->decimals);

	vector__for_each(&reader->file.sums, sum) {
		if (reader->file.threads.items[sum->key.thread].quantity != quantity ||
		    reader->labels[sum->key.thread] == FILTERED)
			continue;

		struct cost cost = { (uint64_t)fmax(round(sum->samples), 1),
				     (uint64_t)round(sum->weight * scale),
				     sum->squares * scale * scale };
		const char *fault = speedscope_reader__push_stack(reader, sum->key.stack);

		if (fault)
			return fault;

		struct sample_key key = builder__take_stack(builder);

		key.event = builder->profile->events.len - 1;
		key.labels = reader->labels[sum->key.thread];
		event->coverage.sampled += sum->weight;
		if (cost.period)
			builder__add(builder, &key, &cost);
	}
	return NULL;
}

static const char *speedscope_reader__add_event(struct speedscope_reader *reader,
						enum speedscope_quantity quantity)
{
	const struct speedscope_file *file = &reader->file;
	struct quantity_survey survey = speedscope_file__survey(file, quantity);
	bool has_fractions = quantity != OF_TIME && file->has_fractions;
	struct builder *builder = &reader->builder;
	const char *fault;

	if (!survey.is_present)
		return NULL;
	if (survey.total > MAX_TOTAL / 2)
		return "its weights add up to more than 2^62";
	vector__push(&builder->profile->events,
		     { .name = builder__string(builder, event_words[quantity].name),
		       .counts = builder__string(builder, event_words[quantity].counts),
		       .unit = builder__string(builder, event_words[quantity].unit),
		       .decimals = decimals_that_fit(2 * survey.total,
						     has_fractions ? FRACTION_DECIMALS : 0),
		       .estimated = survey.is_evented });
	fault = speedscope_reader__add_sums(reader, quantity);
	/* Such weights are counts of samples, as those of folded stacks are. */
	if (quantity == OF_COUNTS && !survey.is_evented && !has_fractions &&
	    (file->has_single_count || !survey.repeats))
		profile__estimate_samples(builder->profile, builder->profile->events.len - 1);
	return fault;
}

int speedscope__read(struct load_job *job, struct error *err)
{
	CLEANUP(speedscope_reader__exit) struct speedscope_reader reader = { .job = job };
	const char *fault;
	int failure;

	builder__init_json(&reader.builder, job);
	failure = speedscope_file__parse(&reader.file, &reader.builder, job, err);
	if (failure)
		return failure;
	fault = reader.file.threads.len ? NULL : "its list of profiles is empty";
	reader.frames = xcalloc(reader.file.frames.len, sizeof(*reader.frames));
	speedscope_reader__label_threads(&reader);
	for (enum speedscope_quantity quantity = 0; quantity < NR_QUANTITIES; quantity++)
		fault = fault ?: speedscope_reader__add_event(&reader, quantity);
	return fault ? speedscope_file__refuse(job, fault, err) : 0;
}
