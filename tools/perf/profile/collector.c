// SPDX-License-Identifier: GPL-2.0
#include "profile/collector.h"

/* What the previous sample came to. Neighbours in a buffer mostly share it. */
struct context {
	int32_t pid, tid, cpu;
	struct thread_view view;
	uint32_t labels;
	struct mapping user, kernel;
};

static void collector__side_band(void *self, const struct side_band *event)
{
	machine__apply(&((struct collector *)self)->machine, event);
}

static bool context__holds(const struct context *context, const struct sample *sample)
{
	return sample->tid == context->tid && sample->pid == context->pid &&
	       sample->cpu == context->cpu &&
	       sample->time - context->view.from < context->view.until - context->view.from;
}

static void collector__switch(struct collector *collector, struct context *context,
			      const struct sample *sample)
{
	struct thread_view view =
		threads__find(&collector->machine.threads, sample->pid, sample->tid, sample->time);
	struct label_key key = { .cpu = collector->needs & NEED_CPU ? sample->cpu : -1 };

	if (collector->needs & NEED_COMM) {
		key.comm = view.comm ? view.comm->name + 1 : 0;
		key.unnamed_thread = view.comm ? 0 : view.thread->index + 1;
	}
	if (collector->needs & NEED_THREAD)
		key.thread = view.thread->index + 1;

	size_t known = collector->labels.len;
	struct label_entry *entry = hashmap__findnew(&collector->labels, &key);

	if (collector->labels.len > known || sample->time < entry->first_seen)
		entry->first_seen = sample->time;
	*context = (struct context){
		.pid = sample->pid,
		.tid = sample->tid,
		.cpu = sample->cpu,
		.view = view,
		.labels = entry - collector->labels.items,
		.kernel = context->kernel,
	};
}

static ALWAYS_INLINE uint32_t collector__frame(struct collector *collector, struct context *context,
					       uint64_t address, unsigned int cpumode,
					       uint64_t time)
{
	bool kernel = cpumode == PERF_RECORD_MISC_KERNEL, user = cpumode == PERF_RECORD_MISC_USER;
	struct frame_key key = { .offset = address, .level = user ? '.' : kernel ? 'k' : 'H' };

	if (likely(kernel || user)) {
		struct mapping *mapping = kernel ? &context->kernel : &context->user;

		if (unlikely(!mapping__covers(mapping, address, time)))
			*mapping = space__find(kernel ? &collector->machine.kernel :
							context->view.thread->space,
					       address, time);
		key.dso = mapping->object;
		key.offset -= mapping->bias;
	}
	if (!(collector->needs & NEED_SYMBOL))
		key.offset = 0;
	return hashmap__id(&collector->profile->frames, &key);
}

static bool collector__admits(const struct collector *collector, const struct sample *sample)
{
	const struct sample_filter *filter = collector->filter;

	return sample->cpumode != PERF_RECORD_MISC_GUEST_KERNEL &&
	       sample->cpumode != PERF_RECORD_MISC_GUEST_USER &&
	       ranges__admit(&collector->times, sample->time) &&
	       ranges__admit(&filter->cpus, (uint32_t)sample->cpu) &&
	       ranges__admit(&filter->pids, (uint32_t)sample->pid) &&
	       ranges__admit(&filter->tids, (uint32_t)sample->tid);
}

static void collector__samples(void *self, const struct sample *samples, size_t count)
{
	struct collector *collector = self;
	struct context context = { 0 };
	uint64_t first = collector->first_time, last = collector->last_time;

	for (const struct sample *sample = samples; sample < samples + count; sample++) {
		if (unlikely(!collector__admits(collector, sample)))
			continue;
		if (unlikely(!context__holds(&context, sample)))
			collector__switch(collector, &context, sample);

		struct sample_key key = {
			.event = sample->evsel,
			.labels = context.labels,
			.frame = collector__frame(collector, &context, sample->ip, sample->cpumode,
						  sample->time),
		};
		double period = (double)sample->period;

		cost__add(&hashmap__findnew(&collector->profile->samples, &key)->cost,
			  &(struct cost){ 1, sample->period, period * period });
		first = min(first, sample->time);
		last = max(last, sample->time);
	}
	collector->nr_samples += count;
	collector->first_time = first;
	collector->last_time = last;
}

void collector__init(struct collector *collector, struct profile *profile, unsigned int needs,
		     const struct sample_filter *filter)
{
	*collector = (struct collector){
		.tool = { collector__side_band, collector__samples, collector },
		.profile = profile,
		.needs = needs,
		.filter = filter,
		.first_time = UINT64_MAX,
	};
	machine__init(&collector->machine);
	vector__append(&collector->times, filter->times.items, filter->times.len);
}

void collector__exit(struct collector *collector)
{
	machine__exit(&collector->machine);
	vector__exit(&collector->times);
	hashmap__exit(&collector->labels);
}

/* A string of the profile's for @comm, or for @thread's tid if there is none. */
static uint32_t collector__comm(struct collector *collector, const struct thread *thread,
				const struct comm *comm)
{
	struct pool *strings = &collector->profile->strings;

	if (!comm)
		return pool__printf(strings, ":%d", thread->tid);
	return pool__add_string(strings,
				pool__string(&collector->machine.threads.names, comm->name));
}

/* @numbers has, for each of the machine's threads, its index in the profile plus one. */
static uint32_t collector__thread(struct collector *collector, const struct label_entry *entry,
				  uint32_t *numbers)
{
	const struct thread *thread = collector->machine.threads.all.items[entry->key.thread - 1];
	struct profile *profile = collector->profile;

	if (!numbers[thread->index]) {
		vector__push(&profile->threads,
			     {
				     .pid = thread->pid,
				     .tid = thread->tid,
				     .comm = collector__comm(collector, thread, thread->comm),
				     .first_seen = UINT64_MAX,
			     });
		numbers[thread->index] = profile->threads.len;
	}

	struct profile_thread *listed = &profile->threads.items[numbers[thread->index] - 1];

	listed->first_seen = min(listed->first_seen, entry->first_seen);
	return listed - profile->threads.items;
}

void collector__finish(struct collector *collector)
{
	const struct threads *threads = &collector->machine.threads;
	AUTO_FREE uint32_t *numbers = xcalloc(threads->all.len, sizeof(*numbers));
	struct profile *profile = collector->profile;

	vector__for_each(&collector->labels, entry) {
		const struct label_key *key = &entry->key;
		struct labels labels = { .cpu = key->cpu };

		if (key->unnamed_thread) {
			const struct thread *thread = threads->all.items[key->unnamed_thread - 1];

			labels.comm =
				collector__comm(collector, thread, thread__first_comm(thread));
		} else if (key->comm) {
			labels.comm = pool__add_string(
				&profile->strings, pool__string(&threads->names, key->comm - 1));
		}
		if (key->thread)
			labels.thread = collector__thread(collector, entry, numbers);
		vector__push(&profile->labels, labels);
	}
	if (collector->first_time < collector->last_time)
		profile->duration = collector->last_time - collector->first_time;
}
