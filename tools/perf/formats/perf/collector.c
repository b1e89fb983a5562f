// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/collector.h"

#include "profile/add-branches.h"
#include "session/event-name.h"
#include "session/limits.h"

/* More threads than this would only wait for the one that reads. */
enum { MAX_LANES = 16 };

static uint32_t collector__add_labels(struct collector *collector,
				      const struct resolved_sample *resolved, uint32_t fields)
{
	const struct sample *sample = resolved->sample;
	struct label_key key = { .cpu = collector->needs & NEED_CPU ? sample->cpu : -1,
				 .fields = fields };

	if (collector->needs & NEED_COMM) {
		key.comm = resolved->comm ? resolved->comm->name + 1 : 0;
		key.unnamed_thread = resolved->comm ? 0 : resolved->thread->index + 1;
	}
	if (collector->needs & NEED_THREAD)
		key.thread = resolved->thread->index + 1;

	size_t known = collector->labels.len;
	struct label_entry *entry = hashmap__findnew(&collector->labels, &key);

	if (collector->labels.len > known || sample->time < entry->first_seen)
		entry->first_seen = sample->time;
	return entry - collector->labels.items;
}

static uint32_t collector__find_labels(struct collector *collector,
				       const struct resolved_sample *resolved)
{
	struct field_reader *fields = collector->fields;

	return collector__add_labels(collector, resolved,
				     fields ? field_reader__read(fields, resolved->sample) : 0);
}

uint32_t collector__labels_at(struct collector *collector, const struct mark *mark)
{
	struct thread_view view =
		threads__find(&collector->stream.machine.threads, mark->pid, mark->tid, mark->time);
	struct sample sample = { .time = mark->time, .cpu = mark->cpu };
	struct resolved_sample resolved = { &sample, view.thread, .comm = view.comm };

	return collector__add_labels(collector, &resolved,
				     collector->fields ? field_reader__none(collector->fields) : 0);
}

static ALWAYS_INLINE uint32_t collector__find_group(struct collector *collector,
						    const struct resolved_sample *resolved,
						    uint32_t labels)
{
	const struct mapped_address *ip = &resolved->ip;
	struct recent_group *recent = &collector->recent_groups[ip->object % NR_RECENT_GROUPS];
	struct tally_group_key *key = &recent->key;

	if (unlikely(key->dso != ip->object || key->labels != labels || key->level != ip->level ||
		     key->event != resolved->sample->evsel)) {
		*key = (struct tally_group_key){ resolved->sample->evsel, labels, ip->object,
						 ip->level };
		recent->id = hashmap__id(&collector->tallies.groups, key);
	}
	return recent->id;
}

static bool collector__reduce(void *self, unsigned int lane, struct resolved_sample *resolved)
{
	struct collector *collector = self;
	struct caller_table *table = &collector->callers[lane];

	/* A mark needs the callers themselves. */
	if (sample_stream__has_timeline(&collector->stream) ||
	    !caller_table__look_up(table, resolved, NULL))
		return false;
	resolved->digest = caller_table__pack(table);
	return true;
}

static void collector__end_piece(void *self, unsigned int lane)
{
	struct collector *collector = self;

	collector->callers[lane].packed.len = 0;
}

static ALWAYS_INLINE struct stack_digest collector__digest(struct collector *collector,
							   struct caller_table *table,
							   const struct resolved_sample *resolved)
{
	if (likely(resolved->is_reduced))
		return resolved->digest;
	caller_table__look_up(table, resolved, collector->profile);
	return caller_table__pack(table);
}

static void collector__add_branches(struct collector *collector,
				    const struct resolved_sample *resolved, uint32_t labels)
{
	struct branch_source source = {
		.sample = resolved->sample,
		.evsel = &collector->stream.header->evlist.evsels.items[resolved->sample->evsel],
		.user = resolved->space,
		.kernel = &collector->stream.machine.kernel,
		.labels = labels,
	};

	profile__add_branches(collector->profile, collector->needs, &source);
}

static uint64_t collector__last_real_time(const struct collector *collector,
					  const struct resolved_sample *batch, size_t count)
{
	uint64_t last = collector->last_time;

	for (const struct resolved_sample *resolved = batch; resolved < batch + count; resolved++)
		for (size_t i = 0; i <= resolved->nr_alike; i++)
			if (resolved->sample[i].time < FAKE_TIME)
				last = max(last, resolved->sample[i].time);
	return last;
}

/* At most TALLY_BATCH_SIZE samples. @table is NULL without NEED_STACK. */
static void collector__sum(struct collector *collector, struct caller_table *table,
			   const struct resolved_sample *batch, size_t count)
{
	uint64_t offset_mask = collector->needs & NEED_SYMBOL ? UINT64_MAX : 0;
	uint64_t first = collector->first_time, last = collector->last_time;
	double total = collector->total;
	const struct resolved_sample *end = batch + count;
	struct batched_sample stacked[TALLY_BATCH_SIZE];
	uint32_t labels = 0;

	for (const struct resolved_sample *resolved = batch; resolved < end; resolved++) {
		const struct sample *sample = resolved->sample;

		if (unlikely(resolved == batch || resolved->starts_run || collector->fields))
			labels = collector__find_labels(collector, resolved);

		struct tally_key key = { .group = collector__find_group(collector, resolved,
									labels) };
		uint64_t bias = resolved->ip.address - resolved->ip.offset;

		if (unlikely(collector->needs & NEED_BRANCHES) && !sample__is_of_guest(sample))
			collector__add_branches(collector, resolved, labels);
		for (; sample <= resolved->sample + resolved->nr_alike; sample++) {
			key.offset = (sample->ip - bias) & offset_mask;
			total += (double)sample->period;
			first = min(first, sample->time);
			last = max(last, sample->time);
			if (!table)
				tallies__add(&collector->tallies, key, sample->period);
		}
		if (table) {
			struct stack_digest callers = collector__digest(collector, table, resolved);

			tallies__prefetch_stack(&collector->tallies, callers.hash);
			key.callers = callers.id;
			stacked[resolved - batch] =
				(struct batched_sample){ key, resolved->sample->period,
							 callers.hash };
		}
	}
	if (table)
		tallies__add_with_callers(&collector->tallies, stacked, count, &table->packed);
	collector->total = total;
	collector->first_time = first;
	if (unlikely(last >= FAKE_TIME))
		last = collector__last_real_time(collector, batch, count);
	collector->last_time = last;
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
	if (sample->time < FAKE_TIME)
		collector->last_dropped_time = max(collector->last_dropped_time, sample->time);
}

/* A number for the `stack` of a mark. */
static uint32_t collector__mark_stack(struct collector *collector, struct caller_table *table,
				      const struct resolved_sample *resolved)
{
	const struct mapped_address *ip = &resolved->ip;
	struct frame_key frame = { collector->needs & NEED_SYMBOL ? ip->offset : 0, ip->object,
				   ip->level };
	struct stack_key key = { .labels = collector__find_labels(collector, resolved),
				 .frame = hashmap__id(&collector->profile->frames, &frame) };

	if (table) {
		caller_table__look_up(table, resolved, collector->profile);
		key.callers =
			stack_index__add(&collector->marked_callers, &collector->profile->stacks,
					 table->frames.items, table->frames.len);
	}
	return hashmap__id(&collector->marked_stacks, &key) + 1;
}

/* Takes the kernel's frames off a stack. False if none is left. */
static bool resolved_sample__leave_kernel(struct resolved_sample *resolved)
{
	while (resolved->ip.level != '.' && resolved->nr_callers) {
		resolved->ip = *resolved->callers++;
		resolved->nr_callers--;
	}
	return resolved->ip.level == '.';
}

static void collector__mark(struct collector *collector, struct caller_table *table,
			    struct resolved_sample resolved)
{
	const struct sample *sample = resolved.sample;
	const struct evsel *evsel = sample_stream__evsel(&collector->stream, sample);
	struct mark mark = { sample->time, sample->pid, sample->tid, .cpu = sample->cpu };
	uint32_t period = min(sample->period, (uint64_t)UINT32_MAX);

	if (evsel->kind == EVSEL_CPU_TIME) {
		mark.kind = MARK_CPU_SAMPLE;
		if (evsel__is_clock(evsel) &&
		    evsel->attr.flags & (ATTR_EXCLUDE_KERNEL | ATTR_EXCLUDE_USER))
			mark.period = period;
	} else if (evsel->kind == EVSEL_SWITCH && resolved_sample__leave_kernel(&resolved)) {
		mark.kind = MARK_SWITCH_SAMPLE;
		mark.period = period;
	} else {
		return;
	}
	mark.stack = collector__mark_stack(collector, table, &resolved);
	timeline__add(&collector->stream.timeline, mark);
}

static void collector__sum_and_mark(struct collector *collector, struct caller_table *table,
				    const struct resolved_sample *resolved)
{
	const struct sample *sample = resolved->sample;

	if (sample_stream__covers(&collector->stream, sample->time, sample->cpu))
		collector__sum(collector, table, resolved, 1);
	else
		collector__drop(collector, sample);
	collector__mark(collector, table, *resolved);
}

static int collector__add(void *self, unsigned int lane, const struct resolved_sample *batch,
			  size_t count, struct error *err)
{
	struct collector *collector = self;
	struct caller_table *table = collector->callers ? &collector->callers[lane] : NULL;

	if (sample_stream__has_timeline(&collector->stream))
		for (size_t i = 0; i < count; i++)
			collector__sum_and_mark(collector, table, &batch[i]);
	else
		for (size_t i = 0; i < count; i += TALLY_BATCH_SIZE)
			collector__sum(collector, table, batch + i,
				       min(count - i, (size_t)TALLY_BATCH_SIZE));
	if (collector->total < (double)MAX_TOTAL)
		return 0;
	return error__set(err, -ERANGE,
			  "%s: its periods add up to more than 2^63, so it is damaged",
			  collector->profile->path);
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
		.nr_lanes = min(job->nr_threads ?: 1, (unsigned int)MAX_LANES),
		.parts = (load->fields.len ? PERF_SAMPLE_RAW : 0) |
			 (load->needs & NEED_BRANCHES ? PERF_SAMPLE_BRANCH_STACK : 0),
		.with_callers = load->needs & NEED_STACK,
		.without_guests = load->without_guests,
		.with_alike = !load->fields.len && !(load->needs & (NEED_STACK | NEED_BRANCHES)),
		/* Whoever wants the figures of perf gets only its events, unless they name one. */
		.with_timeline = !load->without_guests || load->event,
		.dump = load->dump,
	};

	collector->profile = profile;
	collector->needs = load->needs;
	collector->tallies.stacks = &profile->stacks;
	collector->first_time = UINT64_MAX;
	if (opts.with_callers) {
		collector->callers = xcalloc(opts.nr_lanes, sizeof(*collector->callers));
		opts.consumer.reduce = collector__reduce;
		opts.consumer.end_piece = collector__end_piece;
	}
	if (sample_stream__open(&collector->stream, profile->path, &job->window, &opts, err))
		return -EIO;
	if (load->fields.len)
		collector->fields =
			field_reader__new(&load->fields, collector->stream.header, profile);
	return 0;
}

void collector__exit(struct collector *collector)
{
	/* This waits for the other threads, so it comes first. */
	sample_stream__exit(&collector->stream);
	field_reader__delete(collector->fields);
	hashmap__exit(&collector->labels);
	hashmap__exit(&collector->dropped);
	hashmap__exit(&collector->marked_stacks);
	for (size_t i = 0; collector->callers && i < collector->stream.opts.nr_lanes; i++)
		caller_table__exit(&collector->callers[i]);
	free(collector->callers);
	stack_index__exit(&collector->marked_callers);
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
	tallies__hand_over(&collector->tallies, collector->profile,
			   collector->stream.opts.nr_lanes);
}

void collector__snapshot(struct collector *collector, struct profile *snapshot)
{
	const struct profile *profile = collector->profile;

	tallies__flush(&collector->tallies);
	pool__copy(&snapshot->strings, &profile->strings);
	stack_table__append(&snapshot->stacks, &profile->stacks);
	pool__copy(&snapshot->field_values, &profile->field_values);
	snapshot->nr_fields = profile->nr_fields;
	vector__for_each(&profile->frames, frame)
		hashmap__findnew(&snapshot->frames, &frame->key);
	collector__write_labels(collector, snapshot);
	tallies__copy_to(&collector->tallies, snapshot);
}
