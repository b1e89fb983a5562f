// SPDX-License-Identifier: GPL-2.0
#include "formats/pprof/read.h"

#include <inttypes.h>
#include <math.h>

#include "formats/estimate.h"
#include "formats/pprof/check.h"
#include "formats/pprof/reader.h"
#include "profile/merge.h"
#include "session/limits.h"

/* Two bytes can ask for a whole struct, and gzip shrinks them a thousand times. */
enum { BASE_BUDGET_MIB = 64, BUDGET_PER_BYTE = 1024 };

/* Memory for protobuf-c. */
struct budget {
	struct arena arena;
	uint64_t left;
	bool spent;
};

static void *budget__alloc(void *context, size_t size)
{
	struct budget *budget = context;

	budget->spent |= size > budget->left;
	if (budget->spent)
		return NULL;
	budget->left -= size;
	return arena__alloc(&budget->arena, size);
}

static void budget__free(void *context, void *memory)
{
}

static void budget__exit(struct budget *budget)
{
	arena__exit(&budget->arena);
}

static void budget__restore_strings(struct budget *budget, Pprof__Profile *message)
{
	for (size_t i = 0; message->run && i < message->n_raw_strings; i++) {
		const Pprof__RawString *raw = message->raw_strings[i];

		if ((uint64_t)raw->index < message->n_strings && raw->value.len)
			message->strings[raw->index] =
				arena__copy(&budget->arena, raw->value.data, raw->value.len);
	}
}

/* NULL, with @err filled, on failure. */
static Pprof__Profile *budget__unpack(struct budget *budget, struct window *window,
				      struct error *err)
{
	ProtobufCAllocator allocator = { budget__alloc, budget__free, budget };
	uint64_t size = window->stat.st_size;
	AUTO_FREE uint8_t *bytes = NULL;
	Pprof__Profile *message;

	if (size > MAX_PROFILE_SIZE)
		return error__set(
			err, NULL,
			"%s: not a perf.data file, and too large for a pprof profile (%d MiB)",
			window->path, MAX_PROFILE_SIZE >> 20);
	error__printf(err, "%s: it shrank while it was read", window->path);
	if (window__take(window, size, &bytes, err))
		return NULL;
	message = pprof__profile__unpack(&allocator, size, bytes);
	if (budget->spent)
		return error__set(
			err, NULL,
			"%s: it needs over %d times its size in memory, as no real pprof profile does",
			window->path, BUDGET_PER_BYTE);
	if (!message || !message->n_strings || *message->strings[0]) {
		error__unknown_format(err, window->path);
		return NULL;
	}
	budget__restore_strings(budget, message);
	return message;
}

static void pprof_reader__exit(struct pprof_reader *reader)
{
	builder__exit(&reader->builder);
	free(reader->strings);
	hashmap__exit(&reader->mappings.by_id);
	hashmap__exit(&reader->locations.by_id);
	hashmap__exit(&reader->functions.by_id);
	vector__exit(&reader->sources);
	strlist__exit(&reader->negative);
}

/* Other tools' files lack all that no sample turns out to have. */
static void pprof_reader__read_labels(struct pprof_reader *reader, const Pprof__Sample *sample,
				      struct labels *labels, struct profile_thread *thread)
{
	unsigned int found = 0;

	for (size_t i = 0; i < sample->n_labels; i++) {
		const Pprof__Label *label = sample->labels[i];
		const char *key = pprof_reader__text(reader, label->key);

		if (label->text) {
			if (strcmp(key, "comm") != 0)
				continue;
			labels->comm = thread->comm = pprof_reader__string(reader, label->text);
			found |= NEED_COMM;
		} else if (!strcmp(key, "pid")) {
			thread->pid = (int32_t)label->number;
		} else if (!strcmp(key, "tid")) {
			thread->tid = (int32_t)label->number;
			found |= NEED_THREAD;
		} else if (!strcmp(key, "cpu")) {
			labels->cpu = (int32_t)label->number;
			found |= NEED_CPU;
		}
	}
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
static bool pprof_reader__admit(struct pprof_reader *reader, const Pprof__Sample *sample,
				uint32_t *index)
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

static struct sample_key pprof_reader__stack(struct pprof_reader *reader,
					     const Pprof__Sample *sample)
{
	struct builder *builder = &reader->builder;
	size_t depth = reader->job->opts->needs & NEED_STACK ? sample->n_location_ids : 1;

	for (size_t i = 0; i < min(depth, sample->n_location_ids); i++)
		vector__push(&builder->stack, pprof_reader__frame(reader, sample->location_ids[i]));
	if (!builder->stack.len)
		vector__push(&builder->stack,
			     builder__frame(builder, &((struct frame){ .key.level = '.',
								       .function = NO_FUNCTION })));
	return builder__take_stack(builder);
}

static bool pprof_reader__periods_agree(const struct pprof_reader *reader,
					const Pprof__Sample *sample,
					const struct pprof_source *source)
{
	double factor = reader->profile->events.items[source->event].coverage.period_factor;
	double value =
		source->period_column ? (double)sample->values[source->period_column - 1] : 0;

	return !factor || !value ||
	       fabs((double)sample->recorded_period * factor - value) <= 1 + value * 1e-9;
}

static void pprof_reader__read_sample(struct pprof_reader *reader, const Pprof__Sample *sample)
{
	struct sample_key key;
	uint32_t labels;

	if (!pprof_reader__admit(reader, sample, &labels))
		return;
	key = pprof_reader__stack(reader, sample);
	key.labels = labels;
	vector__for_each(&reader->sources, source) {
		struct cost cost = pprof_reader__cost(reader, sample, source);

		if (!pprof_reader__periods_agree(reader, sample, source))
			pprof_reader__fail(reader, "a value does not fit its recorded period");
		key.event = source->event;
		if (cost.samples)
			builder__add(&reader->builder, &key, &cost);
	}
}

static void pprof_reader__read_call(struct pprof_reader *reader, const Pprof__Call *call)
{
	struct profile_call_key key = { .event = call->event, .callee = NO_CALLEE };

	if (call->event >= reader->profile->events.len || !call->caller ||
	    call->caller->n_location_ids != 1) {
		pprof_reader__fail(reader, "a call lacks its event or its caller");
		return;
	}
	if (!pprof_reader__admit(reader, call->caller, &key.labels))
		return;
	key.caller = pprof_reader__frame(reader, call->caller->location_ids[0]);
	if (call->callee_id)
		key.callee = pprof_reader__frame(reader, call->callee_id);
	profile__add_call(reader->profile, &key, call->period);
}

static void pprof_reader__read_run(struct pprof_reader *reader)
{
	const Pprof__Run *run = reader->run;
	struct profile *profile = reader->profile;

	for (size_t i = 0; i < run->n_lacks; i++)
		for (size_t j = 0; j < ARRAY_SIZE(lack_words); j++)
			if (!strcmp(pprof_reader__text(reader, run->lacks[i]), lack_words[j].word))
				profile->lacks |= lack_words[j].bit;
	profile->has_calls = run->has_calls;
	profile->has_call_graph = run->has_call_graph;
	profile->lost = run->lost;
	profile->complete = !run->incomplete;
	if (run->incomplete)
		strlist__printf(&profile->warnings,
				"%s: it was made from a recording that was cut short or never "
				"finished. Record again for the whole run",
				profile->path);
	if (run->lost)
		strlist__printf(&profile->warnings,
				"%s: %" PRIu64 " samples were lost while recording. Record with a "
				"larger buffer (-m) or a lower frequency (-F)",
				profile->path, run->lost);
	if (profile__is_uncounted_sum(profile))
		strlist__printf(
			&profile->warnings,
			"%s: it is a sum that does not say of how many runs, so the cost of "
			"one run is not known. Add that with 'perfdelta convert --runs N'",
			profile->path);
}

static void pprof_reader__survey_foreign(struct pprof_reader *reader)
{
	struct profile *profile = reader->profile;

	profile->lacks = NEED_COMM | NEED_THREAD | NEED_CPU | NEED_LINE | LACKS_EXCLUSIONS;
	if (profile->dsos.len == 1)
		profile->lacks |= NEED_DSO | LACKS_LEVELS;
	for (size_t i = 0; i < reader->message->n_functions; i++)
		if (reader->message->functions[i]->file)
			profile->lacks &= ~NEED_LINE;
	if (reader->message->n_locations && !reader->message->n_functions)
		strlist__printf(
			&profile->warnings,
			"%s: it has addresses but no names. Add them with 'pprof -proto PROGRAM %s'",
			profile->path, profile->path);
}

static void pprof_reader__read(struct pprof_reader *reader)
{
	const Pprof__Profile *message = reader->message;

	reader->profile->is_named = true;
	reader->profile->duration = max(message->duration, (int64_t)0);
	pprof_reader__read_events(reader);
	if (reader->fault)
		return;
	pprof_reader__read_coverage(reader);
	pprof_reader__read_code(reader);
	if (reader->run)
		pprof_reader__read_run(reader);
	else
		pprof_reader__survey_foreign(reader);
	for (size_t i = 0; !reader->fault && i < message->n_samples; i++)
		pprof_reader__read_sample(reader, message->samples[i]);
	for (size_t i = 0; !reader->fault && reader->run && i < message->n_calls; i++)
		pprof_reader__read_call(reader, message->calls[i]);
	vector__for_each(&reader->sources, source)
		if (!reader->run && !source->count_column && !source->sampled_column)
			profile__estimate_samples(reader->profile, source->event);
}

/* Fails if nothing is left that the user asked for. */
static int pprof_reader__report_negative(const struct pprof_reader *reader, struct error *err)
{
	const char *wanted = reader->job->opts->event;
	struct profile *profile = reader->profile;

	vector__for_each(&reader->negative, name) {
		if (!profile->events.len || (wanted && !strcmp(wanted, *name)))
			return error__set(err, -ERANGE,
					  "%s: '%s' has negative values, so it is a difference "
					  "already; compare the profiles that it was made from",
					  profile->path, *name);
		if (!wanted)
			strlist__printf(
				&profile->warnings,
				"%s: '%s' is left out, since it has negative values. To see "
				"it, compare the profiles that this one is the difference of",
				profile->path, *name);
	}
	return 0;
}

int pprof__read(struct load_job *job, struct error *err)
{
	struct profile *profile = load_job__add_profile(job);
	CLEANUP(budget__exit)
	struct budget budget = {
		.left = ((uint64_t)BASE_BUDGET_MIB << 20) + job->stored_size * BUDGET_PER_BYTE,
	};
	const Pprof__Profile *message = budget__unpack(&budget, &job->window, err);

	if (!message || pprof__check(message, profile->path, err))
		return -EBADMSG;

	CLEANUP(pprof_reader__exit)
	struct pprof_reader reader = {
		.message = message,
		.run = message->run,
		.job = job,
		.profile = profile,
		.strings = xcalloc(message->n_strings, sizeof(*reader.strings)),
	};

	builder__init(&reader.builder, profile);
	pprof_reader__read(&reader);
	if (reader.fault)
		return error__set(err, -EBADMSG, "%s: a damaged pprof profile: %s", profile->path,
				  reader.fault);
	return pprof_reader__report_negative(&reader, err);
}
