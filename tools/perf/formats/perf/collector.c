// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/collector.h"

#include "profile/branches.h"
#include "samples/session-filter.h"

/* The mapping that the previous sample of a mode fell in, and its group. */
struct place {
	struct mapping mapping;
	uint32_t group;
	uint16_t evsel;
	uint8_t cpumode;
};

/* What the previous sample came to. Neighbours in a buffer mostly share it. */
struct context {
	int32_t pid, tid, cpu;
	struct thread_view view;
	uint32_t labels;
	struct place places[2]; /* For user mode, and for the others. */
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
	if (collector->fields)
		key.fields = field_reader__read(collector->fields, sample);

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
	};
}

static void collector__move(struct collector *collector, const struct context *context,
			    struct place *place, const struct sample *sample)
{
	struct group_key key = { .event = sample->evsel, .labels = context->labels, .level = 'H' };

	place->mapping = (struct mapping){ .end = UINT64_MAX, .until = UINT64_MAX };
	if (sample->cpumode == PERF_RECORD_MISC_USER) {
		place->mapping = space__find(context->view.thread->space, sample->ip, sample->time);
		key.level = '.';
	} else if (sample->cpumode == PERF_RECORD_MISC_KERNEL) {
		place->mapping = space__find(&collector->machine.kernel, sample->ip, sample->time);
		key.level = 'k';
	} else if (sample__is_of_guest(sample)) {
		/* We cannot name a guest's addresses, so each becomes offset 0. */
		place->mapping.start = place->mapping.bias = sample->ip;
		place->mapping.end = sample->ip + 1;
		place->mapping.object = objects__of_guests(&collector->machine.objects);
		key.level = 'k';
	}
	key.dso = place->mapping.object;
	place->group = hashmap__id(&collector->tallies.groups, &key);
	place->evsel = sample->evsel;
	place->cpumode = sample->cpumode;
}

static ALWAYS_INLINE const struct place *
collector__locate(struct collector *collector, struct context *context, const struct sample *sample)
{
	struct place *place = &context->places[sample->cpumode != PERF_RECORD_MISC_USER];

	if (unlikely(!context__holds(context, sample) || collector->fields))
		collector__switch(collector, context, sample);
	if (unlikely(place->evsel != sample->evsel || place->cpumode != sample->cpumode ||
		     !mapping__covers(&place->mapping, sample->ip, sample->time)))
		collector__move(collector, context, place, sample);
	return place;
}

static void collector__add_with_stack(struct collector *collector, const struct sample *sample,
				      const struct space *space, struct tally_key key)
{
	struct stack callers = stack_builder__callers(collector->stacks, sample, space);

	if (unlikely(sample->is_late_chain || (sample->parts && sample->parts->cookie)))
		late_chains__add(&collector->late, sample, key, callers, collector->stacks,
				 &collector->tallies);
	else
		tallies__add_with_callers(&collector->tallies, key, sample->period, callers);
}

/* No filter applies to it, since it may complete a sample of another time or processor. */
static void collector__add_late_chain(struct collector *collector, const struct sample *chain)
{
	struct thread_view view =
		threads__find(&collector->machine.threads, chain->pid, chain->tid, chain->time);

	collector__add_with_stack(collector, chain, view.thread->space, (struct tally_key){ 0 });
	collector->nr_samples--;
}

static void collector__add_branches(struct collector *collector, const struct context *context,
				    const struct sample *sample)
{
	struct branch_source source = {
		.sample = sample,
		.evsel = &collector->evlist->evsels.items[sample->evsel],
		.user = context->view.thread->space,
		.kernel = &collector->machine.kernel,
		.labels = context->labels,
	};

	profile__add_branches(collector->profile, collector->needs, &source);
}

static void collector__drop(struct collector *collector, const struct sample *sample)
{
	uint32_t evsel = sample->evsel;
	struct dropped_cost *dropped = hashmap__findnew(&collector->dropped, &evsel);
	struct cost cost = { .samples = 1, .period = sample->period };

	cost__add(&dropped->all, &cost);
	if (sample_filter__admits_place(collector->filter, &collector->times, sample->time,
					sample->cpu))
		cost__add(&dropped->in_stretch, &cost);
	collector->last_dropped_time = max(collector->last_dropped_time, sample->time);
}

static void collector__samples(void *self, const struct sample *samples, size_t count)
{
	struct collector *collector = self;
	const struct sample_filter *filter = collector->filter;
	bool filtered =
		collector->times.len || filter->cpus.len || filter->pids.len || filter->tids.len;
	uint64_t offset_mask = collector->needs & NEED_SYMBOL ? UINT64_MAX : 0;
	uint64_t first = collector->first_time, last = collector->last_time;
	struct context context = { 0 };
	double total = collector->total;

	collector->nr_samples += count;
	if (collector->stacks)
		stack_builder__forget_mappings(collector->stacks);
	for (const struct sample *sample = samples; sample < samples + count; sample++) {
		if (unlikely(sample->is_late_chain)) {
			collector__add_late_chain(collector, sample);
			continue;
		}
		if (unlikely((sample__is_of_guest(sample) && collector->without_guests) ||
			     (filtered &&
			      !sample_filter__admits(filter, &collector->times, sample)))) {
			collector__drop(collector, sample);
			continue;
		}

		const struct place *place = collector__locate(collector, &context, sample);
		struct tally_key key = {
			.offset = (sample->ip - place->mapping.bias) & offset_mask,
			.group = place->group,
		};

		total += (double)sample->period;
		first = min(first, sample->time);
		last = max(last, sample->time);
		if (unlikely(collector->needs & NEED_BRANCHES) && !sample__is_of_guest(sample))
			collector__add_branches(collector, &context, sample);
		if (collector->stacks)
			collector__add_with_stack(collector, sample, context.view.thread->space,
						  key);
		else
			tallies__add(&collector->tallies, key, sample->period);
	}
	collector->total = total;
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
		.tallies.stacks = &profile->stacks,
		.first_time = UINT64_MAX,
	};
	machine__init(&collector->machine);
}

void collector__exit(struct collector *collector)
{
	machine__exit(&collector->machine);
	vector__exit(&collector->times);
	hashmap__exit(&collector->labels);
	hashmap__exit(&collector->dropped);
	late_chains__exit(&collector->late);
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
				pool__string(&collector->machine.threads.names, comm->name));
}

/* @numbers has, for each of the machine's threads, its index in the profile plus one. */
static uint32_t collector__thread(const struct collector *collector, struct profile *profile,
				  const struct label_entry *entry, uint32_t *numbers)
{
	const struct thread *thread = collector->machine.threads.all.items[entry->key.thread - 1];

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
	const struct threads *threads = &collector->machine.threads;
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
	threads__exit(&collector->machine.threads);
	late_chains__finish(&collector->late, collector->stacks, &collector->tallies);
	tallies__hand_over(&collector->tallies, collector->profile);
}

void collector__snapshot(struct collector *collector, struct profile *snapshot)
{
	const struct profile *profile = collector->profile;

	late_chains__finish(&collector->late, collector->stacks, &collector->tallies);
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
