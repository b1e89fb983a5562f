// SPDX-License-Identifier: GPL-2.0
/* The second pass over a profile: each sample is decoded, added and forgotten. */
#include <inttypes.h>
#include <math.h>

#include "formats/pprof/fields.h"
#include "formats/pprof/reader.h"
#include "session/limits.h"

/* Other tools' files lack all that no sample turns out to have. */
static void pprof_reader__read_labels(struct pprof_reader *reader,
				      const struct pprof_sample *sample, struct labels *labels,
				      struct profile_thread *thread)
{
	struct cursor encoded = sample->labels;
	unsigned int found = 0;

	for (struct pprof_label label; pprof_label__next(&label, &encoded);) {
		const char *key = pprof_reader__text(reader, label.key);

		if (label.text) {
			if (strcmp(key, "comm") != 0)
				continue;
			labels->comm = thread->comm = pprof_reader__string(reader, label.text);
			found |= NEED_COMM;
		} else if (!strcmp(key, "pid")) {
			thread->pid = (int32_t)label.number;
		} else if (!strcmp(key, "tid")) {
			thread->tid = (int32_t)label.number;
			found |= NEED_THREAD;
		} else if (!strcmp(key, "cpu")) {
			labels->cpu = (int32_t)label.number;
			found |= NEED_CPU;
		}
	}
	if (encoded.overrun)
		pprof_reader__fail(reader, "a label cannot be decoded");
	if (!reader->run) {
		reader->profile->lacks &= ~found;
	} else if (sample->thread && sample->thread <= reader->run->n_threads) {
		const Pprof__Thread *own = reader->run->threads[sample->thread - 1];

		*thread = (struct profile_thread){ own->pid, own->tid,
						   pprof_reader__string(reader, own->comm),
						   own->first_seen };
	}
}

/* Keeps of the labels what is needed. Returns false if a filter drops the sample. */
static bool pprof_reader__keep_labels(struct pprof_reader *reader,
				      const struct pprof_sample *sample, uint32_t *index)
{
	const struct sample_filter *filter = &reader->job->input->filter;
	unsigned int needs = reader->job->opts->needs;
	uint32_t unknown = reader->profile->dsos.items[0].name;
	struct profile_thread thread = { -1, -1, .comm = unknown };
	struct labels labels = { .comm = unknown, .cpu = -1 };

	pprof_reader__read_labels(reader, sample, &labels, &thread);
	if (filter->cpus.len && labels.cpu < 0)
		reader->profile->lacks |= NEED_CPU;
	if (!ranges__admit(&filter->cpus, (uint32_t)labels.cpu) ||
	    !ranges__admit(&filter->pids, (uint32_t)thread.pid) ||
	    !ranges__admit(&filter->tids, (uint32_t)thread.tid))
		return false;
	labels.comm = needs & NEED_COMM ? labels.comm : 0;
	labels.cpu = needs & NEED_CPU ? labels.cpu : -1;
	labels.thread = needs & NEED_THREAD ? builder__thread(&reader->builder, &thread) : 0;
	*index = builder__labels(&reader->builder, &labels);
	return true;
}

/* The same, but at once if the sample has the labels of the one before it, as most do. */
static bool pprof_reader__admit(struct pprof_reader *reader, const struct pprof_sample *sample,
				uint32_t *index)
{
	struct last_labels *last = &reader->last_labels;
	const struct cursor *own = &sample->labels;

	if (!last->encoded.items || last->thread != sample->thread ||
	    last->encoded.len != own->size ||
	    (own->size && memcmp(last->encoded.items, own->data, own->size) != 0)) {
		last->encoded.len = 0;
		vector__append(&last->encoded, own->data, own->size);
		last->thread = sample->thread;
		last->is_admitted = pprof_reader__keep_labels(reader, sample, &last->index);
	}
	*index = last->index;
	return last->is_admitted;
}

static bool pprof_reader__wants_callers(const struct pprof_reader *reader)
{
	return reader->job->opts->needs & NEED_STACK;
}

/* A flat profile is summed by its running code, which is not what the samples are sorted by. */
static bool pprof_reader__is_sorted(const struct pprof_reader *reader)
{
	return reader->message->nr_samples && pprof_reader__wants_callers(reader);
}

static struct sample_key pprof_reader__stack(struct pprof_reader *reader, const struct numbers *ids)
{
	struct builder *builder = &reader->builder;
	size_t depth = pprof_reader__wants_callers(reader) ? ids->len : ids->len > 0;

	vector__reserve(&builder->stack, depth);
	for (size_t i = 0; i < depth; i++)
		builder->stack.items[i] = pprof_reader__frame(reader, ids->items[i]);
	builder->stack.len = depth;
	if (!depth)
		vector__push(&builder->stack,
			     builder__frame(builder, &((struct frame){ .key.level = '.',
								       .function = NO_FUNCTION })));
	return pprof_reader__is_sorted(reader) ? builder__take_sorted_stack(builder) :
						 builder__take_stack(builder);
}

static bool pprof_reader__periods_agree(const struct pprof_reader *reader,
					const struct pprof_sample *sample,
					const struct pprof_source *source)
{
	double factor = reader->profile->events.items[source->event].coverage.period_factor;
	double value =
		source->period_column ? (double)sample->values.items[source->period_column - 1] : 0;

	return !factor || !value ||
	       fabs((double)sample->recorded_period * factor - value) <= 1 + value * 1e-9;
}

static void pprof_reader__add_sample(struct pprof_reader *reader, const struct pprof_sample *sample)
{
	struct sample_key key = { 0 };
	uint32_t labels;
	bool is_admitted = pprof_reader__admit(reader, sample, &labels);

	if (is_admitted)
		key = pprof_reader__stack(reader, &sample->location_ids);
	key.labels = labels;
	vector__for_each(&reader->sources, source) {
		struct cost cost = pprof_reader__cost(reader, sample, source);

		if (!pprof_reader__periods_agree(reader, sample, source))
			pprof_reader__fail(reader, "a value does not fit its recorded period");
		cost__add(&source->total, &cost);
		key.event = source->event;
		if (!is_admitted || !cost.samples)
			continue;
		if (pprof_reader__is_sorted(reader))
			builder__add_sorted(&reader->builder, &key, &cost);
		else
			builder__add(&reader->builder, &key, &cost);
	}
}

/* What the samples so far add up to. */
struct sample_sums {
	uint64_t count;
	int64_t recorded_period;
	int64_t *values; /* By column. */
};

/* Refuses a sample that is past a limit, or whose values do not fit the columns. */
static int pprof_reader__check_sample(const struct pprof_reader *reader,
				      const struct pprof_sample *sample, struct sample_sums *sums,
				      struct error *err)
{
	const char *path = reader->profile->path;

	sums->count++;
	if (sample->location_ids.len > MAX_STACK_DEPTH)
		return error__set(err, -E2BIG, "%s: sample %" PRIu64 " has more than %d frames",
				  path, sums->count, MAX_STACK_DEPTH);
	if (sample->values.len != reader->message->n_columns)
		return error__set(
			err, -EBADMSG, "%s: sample %" PRIu64 " has %zu values for %zu sample types",
			path, sums->count, sample->values.len, reader->message->n_columns);
	for (size_t i = 0; i < sample->values.len; i++) {
		int64_t value = (int64_t)sample->values.items[i];

		/* Of another tool's profile, only that sample type has been left out. */
		if (value < 0 && !reader->run && pprof_reader__is_negative(reader, i))
			continue;
		if (value < 0)
			return error__set(err, -ERANGE, "%s: sample %" PRIu64 " is negative", path,
					  sums->count);
		if (__builtin_add_overflow(sums->values[i], value, &sums->values[i]))
			return error__set(err, -ERANGE, "%s: its values add up to more than 2^63",
					  path);
	}
	if (reader->run && __builtin_add_overflow(sums->recorded_period, sample->recorded_period,
						  &sums->recorded_period))
		return error__set(err, -ERANGE, "%s: its periods add up to more than 2^63", path);
	return 0;
}

/*
 * If every location will be needed, the file's order is kindest to the caches. It also gives the
 * frames the numbers that they had when they were stored.
 */
static void pprof_reader__add_all_frames(struct pprof_reader *reader)
{
	const struct sample_filter *filter = &reader->job->input->filter;

	if (!pprof_reader__is_sorted(reader) || filter->cpus.len || filter->pids.len ||
	    filter->tids.len)
		return;
	for (size_t i = 0; i < reader->message->n_locations; i++)
		pprof_reader__frame(reader, reader->message->locations[i]->id);
}

int pprof_reader__read_samples(struct pprof_reader *reader, struct error *err)
{
	const char *path = reader->profile->path;
	CLEANUP(field_stream__exit)
	struct field_stream stream = { gunzip__new(&reader->job->window), .path = path };
	CLEANUP(pprof_sample__exit) struct pprof_sample sample = { 0 };
	AUTO_FREE int64_t *values = xcalloc(reader->message->n_columns, sizeof(*values));
	struct sample_sums sums = { .values = values };
	uint64_t promised = 0;
	struct wire_field field;
	int ret = 0;

	pprof_reader__add_all_frames(reader);
	while (!reader->fault && (ret = field_stream__next(&stream, &field, err)) > 0) {
		if (field.tag == PROFILE_SAMPLE) {
			if (!pprof_sample__decode(&sample, wire_field__contents(&field),
						  pprof_reader__wants_callers(reader)))
				return error__unknown_format(err, path);
			if (pprof_reader__check_sample(reader, &sample, &sums, err))
				return -EBADMSG;
			pprof_reader__add_sample(reader, &sample);
		} else if (promised) {
			pprof_reader__fail(reader, "something else follows its samples");
		} else if (field.tag == PROFILE_NR_SAMPLES) {
			promised = field.value;
		}
	}
	if (!ret && promised && sums.count != promised)
		pprof_reader__fail(reader, sums.count < promised ? "it is cut short" :
								   "it has too many samples");
	return min(ret, 0);
}

static void pprof_reader__read_call(struct pprof_reader *reader, const Pprof__Call *call)
{
	struct profile_call_key key = { .event = call->event, .callee = NO_CALLEE };
	struct cursor encoded = { .data = call->caller.data, .size = call->caller.len };
	CLEANUP(pprof_sample__exit) struct pprof_sample caller = { 0 };

	if (call->event >= reader->profile->events.len ||
	    !pprof_sample__decode(&caller, encoded, true) || caller.location_ids.len != 1) {
		pprof_reader__fail(reader, "a call lacks its event or its caller");
		return;
	}
	if (!pprof_reader__admit(reader, &caller, &key.labels))
		return;
	key.caller = pprof_reader__frame(reader, caller.location_ids.items[0]);
	if (call->callee_id)
		key.callee = pprof_reader__frame(reader, call->callee_id);
	profile__add_call(reader->profile, &key, call->period);
}

void pprof_reader__read_calls(struct pprof_reader *reader)
{
	for (size_t i = 0; !reader->fault && reader->run && i < reader->message->n_calls; i++)
		pprof_reader__read_call(reader, reader->message->calls[i]);
}
