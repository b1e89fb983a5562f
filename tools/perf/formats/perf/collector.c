// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/collector.h"

#include "profile/branches.h"
#include "session/limits.h"

enum { FRAME_CACHE_SIZE = 1 << 16 };

/* A caller that was looked up lately. A few calls make up most of all stacks. */
struct frame_cache_entry {
	uint64_t offset;
	uint32_t dso_and_level, frame;
};

static uint32_t collector__find_labels(struct collector *collector,
				       const struct resolved_sample *resolved)
{
	const struct sample *sample = resolved->sample;
	struct label_key key = { .cpu = collector->needs & NEED_CPU ? sample->cpu : -1 };

	if (collector->needs & NEED_COMM) {
		key.comm = resolved->comm ? resolved->comm->name + 1 : 0;
		key.unnamed_thread = resolved->comm ? 0 : resolved->thread->index + 1;
	}
	if (collector->needs & NEED_THREAD)
		key.thread = resolved->thread->index + 1;
	if (collector->fields)
		key.fields = field_reader__read(collector->fields, sample);

	size_t known = collector->labels.len;
	struct label_entry *entry = hashmap__findnew(&collector->labels, &key);

	if (collector->labels.len > known || sample->time < entry->first_seen)
		entry->first_seen = sample->time;
	return entry - collector->labels.items;
}

static uint32_t collector__find_group(struct collector *collector,
				      const struct resolved_sample *resolved)
{
	struct group_key key = { resolved->sample->evsel,
				 collector__find_labels(collector, resolved), resolved->ip.object,
				 resolved->ip.level };

	return hashmap__id(&collector->tallies.groups, &key);
}

/* Whether two samples are in one group, unless their tracepoint fields differ. */
static bool in_same_group(const struct resolved_sample *a, const struct resolved_sample *b)
{
	return a->ip.object == b->ip.object && a->ip.level == b->ip.level &&
	       a->thread == b->thread && a->comm == b->comm && a->sample->cpu == b->sample->cpu &&
	       a->sample->evsel == b->sample->evsel;
}

/* Without frame pointers a chain holds any number at all. Those in no mapping make one frame. */
static struct frame_cache_entry caller__cache_key(const struct mapped_address *caller)
{
	return (struct frame_cache_entry){
		.offset = caller->object ? caller->offset - caller->is_return : 0,
		.dso_and_level = (caller->object + 1) * 2 + (caller->level == 'k'),
	};
}

static struct frame_cache_entry *frame_cache__slot(struct frame_cache_entry *cache,
						   struct frame_cache_entry key)
{
	return &cache[(uint32_t)(key.offset + key.dso_and_level) * 0x9e3779b1 /
		      (UINT32_MAX / FRAME_CACHE_SIZE + 1)];
}

/* The result lasts until the next call. */
static struct stack collector__find_callers(struct collector *collector,
					    const struct resolved_sample *resolved)
{
	struct frame_cache_entry *cache = collector->frame_cache;
	const struct mapped_address *callers = resolved->callers;
	size_t len = resolved->nr_callers;

	vector__reserve(&collector->stack, len + 1);

	uint32_t *frames = collector->stack.items;

	/* The cache outgrows the processor's, so a stack's entries are fetched before any is read.
	 */
	for (size_t i = 0; i < len; i++)
		__builtin_prefetch(frame_cache__slot(cache, caller__cache_key(&callers[i])));
	for (size_t i = 0; i < len; i++) {
		struct frame_cache_entry wanted = caller__cache_key(&callers[i]);
		struct frame_cache_entry *slot = frame_cache__slot(cache, wanted);

		if (unlikely(slot->offset != wanted.offset ||
			     slot->dso_and_level != wanted.dso_and_level)) {
			struct frame_key key = { wanted.offset, callers[i].object,
						 callers[i].level };

			*slot = wanted;
			slot->frame = hashmap__id(&collector->profile->frames, &key);
		}
		frames[i] = slot->frame;
	}
	if (resolved->is_truncated)
		frames[len++] = hashmap__id(&collector->profile->frames, &CUT_FRAME);
	return (struct stack){ frames, len };
}

static void collector__add_branches(struct collector *collector,
				    const struct resolved_sample *resolved, uint32_t group)
{
	struct branch_source source = {
		.sample = resolved->sample,
		.evsel = &collector->stream.header->evlist.evsels.items[resolved->sample->evsel],
		.user = resolved->thread->space,
		.kernel = &collector->stream.machine.kernel,
		.labels = collector->tallies.groups.items[group].key.labels,
	};

	profile__add_branches(collector->profile, collector->needs, &source);
}

static int collector__add(void *self, const struct resolved_sample *batch, size_t count,
			  struct error *err)
{
	struct collector *collector = self;
	uint64_t offset_mask = collector->needs & NEED_SYMBOL ? UINT64_MAX : 0;
	uint64_t first = collector->first_time, last = collector->last_time;
	double total = collector->total;
	uint32_t group = 0;

	for (const struct resolved_sample *resolved = batch; resolved < batch + count; resolved++) {
		const struct sample *sample = resolved->sample;

		if (unlikely(resolved == batch || !in_same_group(resolved, resolved - 1) ||
			     collector->fields))
			group = collector__find_group(collector, resolved);

		struct tally_key key = { resolved->ip.offset & offset_mask, .group = group };

		total += (double)sample->period;
		first = min(first, sample->time);
		last = max(last, sample->time);
		if (unlikely(collector->needs & NEED_BRANCHES) && !sample__is_of_guest(sample))
			collector__add_branches(collector, resolved, group);
		if (collector->frame_cache)
			tallies__add_with_callers(&collector->tallies, key, sample->period,
						  collector__find_callers(collector, resolved));
		else
			tallies__add(&collector->tallies, key, sample->period);
	}
	collector->total = total;
	collector->first_time = first;
	collector->last_time = last;
	if (total < (double)MAX_TOTAL)
		return 0;
	return error__set(err, -ERANGE,
			  "%s: its periods add up to more than 2^63, so it is damaged",
			  collector->profile->path);
}

static void collector__drop(void *self, const struct sample *sample)
{
	struct collector *collector = self;
	uint32_t evsel = sample->evsel;
	struct dropped_cost *dropped = hashmap__findnew(&collector->dropped, &evsel);
	struct cost cost = { .samples = 1, .period = sample->period };

	cost__add(&dropped->all, &cost);
	if (sample_stream__covers(&collector->stream, sample->time, sample->cpu))
		cost__add(&dropped->covered, &cost);
	collector->last_dropped_time = max(collector->last_dropped_time, sample->time);
}

int collector__open(struct collector *collector, struct profile *profile, struct load_job *job,
		    struct error *err)
{
	const struct load_opts *load = job->opts;
	struct sample_stream_opts opts = {
		.consumer = { collector__add, .dropped = collector__drop, .context = collector },
		.filter = &job->input->filter,
		.dsos = job->dsos,
		.symbols = &job->input->symbols,
		.parts = (load->fields.len ? PERF_SAMPLE_RAW : 0) |
			 (load->needs & NEED_BRANCHES ? PERF_SAMPLE_BRANCH_STACK : 0),
		.with_callers = load->needs & NEED_STACK,
		.without_guests = load->without_guests,
		.dump = load->dump,
	};

	collector->profile = profile;
	collector->needs = load->needs;
	collector->tallies.stacks = &profile->stacks;
	collector->first_time = UINT64_MAX;
	if (sample_stream__open(&collector->stream, profile->path, &job->window, &opts, err))
		return -EIO;
	if (opts.with_callers)
		collector->frame_cache = xcalloc(FRAME_CACHE_SIZE, sizeof(*collector->frame_cache));
	if (load->fields.len)
		collector->fields =
			field_reader__new(&load->fields, collector->stream.header, profile);
	return 0;
}

void collector__exit(struct collector *collector)
{
	field_reader__delete(collector->fields);
	sample_stream__exit(&collector->stream);
	hashmap__exit(&collector->labels);
	hashmap__exit(&collector->dropped);
	free(collector->frame_cache);
	vector__exit(&collector->stack);
	tallies__exit(&collector->tallies);
}

/* A string of the profile's for @comm, or for @thread's tid if there is none. */
static uint32_t collector__comm(const struct collector *collector, struct profile *profile,
				const struct thread *thread, const struct comm *comm)
{
	struct pool *strings = &profile->strings;

	if (!comm)
		return pool__printf(strings, ":%d", thread->tid);
	return pool__add_string(strings,
				pool__string(&collector->stream.machine.threads.names, comm->name));
}

/* @numbers has, for each of the machine's threads, its index in the profile plus one. */
static uint32_t collector__thread(const struct collector *collector, struct profile *profile,
				  const struct label_entry *entry, uint32_t *numbers)
{
	const struct thread *thread =
		collector->stream.machine.threads.all.items[entry->key.thread - 1];

	if (!numbers[thread->index]) {
		vector__push(
			&profile->threads,
			{
				.pid = thread->pid,
				.tid = thread->tid,
				.comm = collector__comm(collector, profile, thread, thread->comm),
				.first_seen = UINT64_MAX,
			});
		numbers[thread->index] = profile->threads.len;
	}

	struct profile_thread *listed = &profile->threads.items[numbers[thread->index] - 1];

	listed->first_seen = min(listed->first_seen, entry->first_seen);
	return listed - profile->threads.items;
}

static void collector__write_labels(const struct collector *collector, struct profile *profile)
{
	const struct threads *threads = &collector->stream.machine.threads;
	AUTO_FREE uint32_t *numbers = xcalloc(threads->all.len, sizeof(*numbers));

	vector__for_each(&collector->labels, entry) {
		const struct label_key *key = &entry->key;
		struct labels labels = { .cpu = key->cpu, .fields = key->fields };

		if (key->unnamed_thread) {
			const struct thread *thread = threads->all.items[key->unnamed_thread - 1];

			labels.comm = collector__comm(collector, profile, thread,
						      thread__first_comm(thread));
		} else if (key->comm) {
			labels.comm = pool__add_string(
				&profile->strings, pool__string(&threads->names, key->comm - 1));
		}
		if (key->thread)
			labels.thread = collector__thread(collector, profile, entry, numbers);
		vector__push(&profile->labels, labels);
	}
	if (collector->first_time < collector->last_time)
		profile->duration = collector->last_time - collector->first_time;
}

void collector__finish(struct collector *collector)
{
	collector__write_labels(collector, collector->profile);
	threads__exit(&collector->stream.machine.threads);
	tallies__hand_over(&collector->tallies, collector->profile);
}

void collector__snapshot(struct collector *collector, struct profile *snapshot)
{
	const struct profile *profile = collector->profile;

	tallies__settle(&collector->tallies);
	pool__copy(&snapshot->strings, &profile->strings);
	pool__copy(&snapshot->stacks, &profile->stacks);
	pool__copy(&snapshot->field_values, &profile->field_values);
	snapshot->nr_fields = profile->nr_fields;
	vector__for_each(&profile->frames, frame)
		hashmap__findnew(&snapshot->frames, &frame->key);
	collector__write_labels(collector, snapshot);
	tallies__copy_to(&collector->tallies, snapshot);
}
