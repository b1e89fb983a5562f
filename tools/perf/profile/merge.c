// SPDX-License-Identifier: GPL-2.0
#include "profile/merge.h"

#include "profile/builder.h"
#include "profile/cpu-time.h"
#include "profile/merge-coverage.h"
#include "profile/scale.h"

#define NO_EVENT UINT32_MAX

struct merged_event {
	struct merged_event_key {
		uint32_t counts, unit, core_kind, excludes;
		uint32_t turn; /* An event may be recorded twice. */
	} key;
	size_t last_part;
	uint64_t total;
	uint64_t nr_runs; /* That had it. */
};

struct merged_dso {
	struct merged_dso_key {
		uint32_t kind, name, path;
		struct build_id build_id;
	} key;
};

/*
 * The kernel, JIT code and a rebuilt program have a function at another offset in each run, so it
 * is known by its name, and keeps the start that it had first.
 */
struct merged_function {
	struct function_key key; /* Without a start, unless only that tells it from another. */
	uint32_t number; /* Its index plus one. */
};

struct merger {
	struct builder builder;
	size_t nr_parts;
	uint64_t nr_runs;
	bool has_uncounted_part;
	HASHMAP(struct merged_event) events;
	HASHMAP(struct merged_dso) dsos;
	HASHMAP(struct merged_function) functions;
};

/* What the parts of one profile are in the sum, by their index. */
struct transfer {
	struct builder *builder;
	const struct profile *part;
	uint32_t *events, *dsos, *functions, *frames, *labels;
};

static void transfer__exit(struct transfer *transfer)
{
	free(transfer->events);
	free(transfer->dsos);
	free(transfer->functions);
	free(transfer->frames);
	free(transfer->labels);
}

static uint32_t transfer__string(const struct transfer *transfer, uint32_t id)
{
	return builder__string(transfer->builder, profile__string(transfer->part, id));
}

struct merger *merger__new(struct profile *sum)
{
	struct merger *merger = xcalloc(1, sizeof(*merger));

	builder__init(&merger->builder, sum);
	builder__no_labels(&merger->builder);
	hashmap__findnew(&merger->dsos, &(struct merged_dso_key){ .kind = OBJECT_UNKNOWN });
	sum->lacks = ~0U;
	sum->is_named = true;
	return merger;
}

void merger__delete(struct merger *merger)
{
	if (!merger)
		return;
	builder__exit(&merger->builder);
	hashmap__exit(&merger->events);
	hashmap__exit(&merger->dsos);
	hashmap__exit(&merger->functions);
	free(merger);
}

static struct merged_event_key transfer__event_key(const struct transfer *transfer,
						   const struct profile_event *own)
{
	return (struct merged_event_key){
		.counts = transfer__string(transfer, own->counts),
		.unit = transfer__string(transfer, own->unit),
		.core_kind = transfer__string(transfer, own->core_kind),
		.excludes = own->excludes,
	};
}

/* Takes an event of the sum that this part has not taken yet. If none is left, @key is unused. */
static uint32_t merger__claim_event(struct merger *merger, struct merged_event_key *key)
{
	for (struct merged_event *merged; (merged = hashmap__find(&merger->events, key));
	     key->turn++) {
		if (merged->last_part != merger->nr_parts) {
			merged->last_part = merger->nr_parts;
			return merged - merger->events.items;
		}
	}
	return NO_EVENT;
}

static uint32_t merger__claim_other_clock(struct merger *merger, const struct transfer *transfer,
					  const struct profile_event *own)
{
	const char *other = other_cpu_clock(profile__string(transfer->part, own->counts));
	struct merged_event_key key = transfer__event_key(transfer, own);

	if (!other || own->dummy)
		return NO_EVENT;
	key.counts = builder__string(&merger->builder, other);
	return merger__claim_event(merger, &key);
}

static uint32_t merger__new_event(struct merger *merger, const struct transfer *transfer,
				  const struct profile_event *own)
{
	struct merged_event_key key = transfer__event_key(transfer, own);
	struct profile_event event = *own;

	merger__claim_event(merger, &key);
	hashmap__findnew(&merger->events, &key)->last_part = merger->nr_parts;
	event.name = transfer__string(transfer, own->name);
	event.counts = key.counts;
	event.unit = key.unit;
	event.core_kind = key.core_kind;
	event.coverage = (struct event_coverage){ .period_factor = own->coverage.period_factor };
	vector__push(&merger->builder.profile->events, event);
	return merger->events.len - 1;
}

/* Returns whether any is an event that the sum had. */
static bool merger__add_events(struct merger *merger, struct transfer *transfer)
{
	const struct profile *part = transfer->part;
	bool shared = false;

	/* Equal events go first, so a part that has both clocks keeps them apart. */
	for (size_t i = 0; i < part->events.len; i++) {
		struct merged_event_key key = transfer__event_key(transfer, &part->events.items[i]);

		transfer->events[i] = merger__claim_event(merger, &key);
	}
	for (size_t i = 0; i < part->events.len; i++) {
		const struct profile_event *own = &part->events.items[i];
		uint32_t *index = &transfer->events[i];

		if (*index == NO_EVENT)
			*index = merger__claim_other_clock(merger, transfer, own);
		if (*index == NO_EVENT)
			*index = merger__new_event(merger, transfer, own);
		else
			shared |= !own->dummy;
		merger->builder.profile->events.items[*index].estimated |= own->estimated;
		merger->builder.profile->events.items[*index].exact &= own->exact;
	}
	return shared;
}

/* Periods that are off by different factors can only be added once both are true. */
static void merger__align_factors(struct merger *merger, struct profile *part,
				  const uint32_t *events)
{
	struct profile *sum = merger->builder.profile;

	for (uint32_t i = 0; i < part->events.len; i++) {
		const struct profile_event *event = &sum->events.items[events[i]];
		uint64_t *total = &merger->events.items[events[i]].total;

		if (event->coverage.period_factor == part->events.items[i].coverage.period_factor)
			continue;
		*total = profile_event__true_period(event, *total);
		profile__correct_periods(sum, events[i]);
		profile__correct_periods(part, i);
	}
}

static void merger__align_scales(struct merger *merger, struct profile *part,
				 const uint32_t *events)
{
	struct profile *sum = merger->builder.profile;

	for (uint32_t i = 0; i < part->events.len; i++) {
		unsigned int had = sum->events.items[events[i]].decimals;
		unsigned int decimals = max(had, (unsigned int)part->events.items[i].decimals);
		uint64_t *total = &merger->events.items[events[i]].total;

		decimals = had + decimals_that_fit(*total, decimals - had);
		*total *= power_of_ten(decimals - had);
		profile__rescale(sum, events[i], decimals);
		profile__rescale(part, i, decimals);
	}
}

static uint32_t merger__add_dso(struct merger *merger, const struct transfer *transfer,
				const struct profile_dso *own)
{
	struct profile *sum = merger->builder.profile;
	bool is_jit = own->kind == OBJECT_JIT; /* It is called after its process. */
	struct merged_dso_key key = { .kind = own->kind };
	uint32_t index, path = 0;

	if (own->kind != OBJECT_UNKNOWN) {
		key.name = is_jit ? builder__string(&merger->builder, "[JIT]") :
				    transfer__string(transfer, own->name);
		path = is_jit ? key.name : transfer__string(transfer, own->path);
		key.path = own->build_id.size ? 0 : path; /* One build may lie anywhere. */
		key.build_id = own->build_id;
	}
	index = hashmap__id(&merger->dsos, &key);
	if (index == sum->dsos.len)
		vector__push(&sum->dsos, { own->kind, key.name, path, .build_id = key.build_id });
	return index;
}

static struct function_key function_key__without_start(struct function_key key)
{
	if (key.name && key.start != INLINED_START)
		key.start = 0;
	return key;
}

static void merger__add_functions(struct merger *merger, struct transfer *transfer)
{
	const struct profile *part = transfer->part;
	HASHMAP(struct {
		struct function_key key;
		uint32_t count;
	}) names = { 0 };

	vector__for_each(&part->functions, own) {
		struct function_key name = function_key__without_start(own->key);

		hashmap__findnew(&names, &name)->count++;
	}
	vector__for_each(&part->functions, own) {
		struct function_key key = function_key__without_start(own->key);
		bool has_twin = hashmap__findnew(&names, &key)->count > 1 &&
				part->dsos.items[key.dso].kind != OBJECT_JIT;
		struct function function = *own;
		struct merged_function *merged;

		function.key.dso = transfer->dsos[key.dso];
		function.key.name = transfer__string(transfer, key.name);
		function.key.unit = transfer__string(transfer, key.unit);
		function.nr_calls = 0;
		function.file = transfer__string(transfer, own->file);
		function.alias = transfer__string(transfer, own->alias);
		function.other_names = transfer__string(transfer, own->other_names);
		key = has_twin ? function.key : function_key__without_start(function.key);
		merged = hashmap__findnew(&merger->functions, &key);
		if (merged->number)
			function.key =
				merger->builder.profile->functions.items[merged->number - 1].key;
		merged->number = builder__function(&merger->builder, &function) + 1;
		transfer->functions[own - part->functions.items] = merged->number - 1;
		merger->builder.profile->functions.items[merged->number - 1].nr_calls +=
			own->nr_calls;
	}
	hashmap__exit(&names);
}

static uint32_t transfer__source_locations(const struct transfer *transfer, uint32_t id)
{
	const struct source_location *own = pool__data(&transfer->part->source_locations, id);
	size_t count = pool__size(&transfer->part->source_locations, id) / sizeof(*own);
	AUTO_FREE struct source_location *source_locations =
		xcalloc(count, sizeof(*source_locations));

	for (size_t i = 0; i < count; i++)
		source_locations[i] =
			(struct source_location){ transfer->functions[own[i].function],
						  transfer__string(transfer, own[i].file),
						  own[i].line };
	return pool__add(&transfer->builder->profile->source_locations, source_locations,
			 count * sizeof(*source_locations));
}

static uint32_t transfer__frame(const struct transfer *transfer, struct frame frame)
{
	const struct profile *sum = transfer->builder->profile;

	frame.key.dso = transfer->dsos[frame.key.dso];
	frame.source_locations = transfer__source_locations(transfer, frame.source_locations);
	if (frame.function != NO_FUNCTION) {
		frame.key.offset -= transfer->part->functions.items[frame.function].key.start;
		frame.function = transfer->functions[frame.function];
		frame.key.offset += sum->functions.items[frame.function].key.start;
	}
	return builder__frame(transfer->builder, &frame);
}

static int merger__add_samples(struct merger *merger, const struct transfer *transfer,
			       struct error *err)
{
	struct builder *builder = &merger->builder;

	vector__for_each(&transfer->part->samples, sample) {
		struct stack callers = profile__stack(transfer->part, sample->key.callers);
		uint64_t *total = &merger->events.items[transfer->events[sample->key.event]].total;
		struct sample_key key;

		if (sample->cost.period > MAX_TOTAL - *total)
			return error__set(
				err, -ERANGE,
				"%s: together with the inputs before it, the periods add up to more than 2^63",
				transfer->part->path);
		*total += sample->cost.period;
		vector__push(&builder->stack, transfer->frames[sample->key.frame]);
		for (size_t i = 0; i < callers.len; i++)
			vector__push(&builder->stack, transfer->frames[stack__at(callers, i)]);
		key = builder__take_stack(builder);
		key.event = transfer->events[sample->key.event];
		key.labels = transfer->labels[sample->key.labels];
		builder__add(builder, &key, &sample->cost);
	}
	return 0;
}

/* A sum knows calls only if all of its parts do. */
static void merger__add_calls(struct merger *merger, const struct transfer *transfer)
{
	const struct profile *part = transfer->part;
	struct profile *sum = merger->builder.profile;
	bool is_first = merger->nr_parts == 1;

	sum->has_calls = part->has_calls && (is_first || sum->has_calls);
	sum->has_call_graph = part->has_call_graph && (is_first || sum->has_call_graph);
	vector__for_each(&part->calls, call) {
		struct profile_call_key key = {
			transfer->events[call->key.event],
			transfer->labels[call->key.labels],
			transfer->frames[call->key.caller],
			call->key.callee == NO_CALLEE ? NO_CALLEE :
							transfer->frames[call->key.callee],
		};

		profile__add_call(sum, &key, call->period);
	}
}

static void merger__add_coverage(struct merger *merger, const struct transfer *transfer)
{
	const struct profile *part = transfer->part;
	struct profile *sum = merger->builder.profile;
	AUTO_FREE double *periods = xcalloc(part->events.len, sizeof(*periods));
	struct run_coverage run = part->coverage;

	vector__for_each(&part->samples, sample)
		periods[sample->key.event] += (double)sample->cost.period;
	for (size_t i = 0; i < part->events.len; i++) {
		const struct profile_event *own = &part->events.items[i];
		struct event_coverage coverage = event_coverage__of_periods(
			own->coverage, periods[i] / (double)power_of_ten(own->decimals));

		event_coverage__add(&sum->events.items[transfer->events[i]].coverage, &coverage);
		merger->events.items[transfer->events[i]].nr_runs += run_coverage__nr_runs(&run);
	}
	run.host = transfer__string(transfer, run.host);
	if (merger->nr_parts == 1)
		sum->coverage = run;
	else
		run_coverage__add(&sum->coverage, &run);
	merger->nr_runs += run_coverage__nr_runs(&run);
	merger->has_uncounted_part |= profile__is_uncounted_sum(part);
}

int merger__add(struct merger *merger, struct profile *part, struct error *err)
{
	struct profile *sum = merger->builder.profile;
	CLEANUP(transfer__exit)
	struct transfer transfer = {
		.builder = &merger->builder,
		.part = part,
		.events = xcalloc(part->events.len, sizeof(uint32_t)),
		.dsos = xcalloc(part->dsos.len, sizeof(uint32_t)),
		.functions = xcalloc(part->functions.len, sizeof(uint32_t)),
		.frames = xcalloc(part->frames.len, sizeof(uint32_t)),
		.labels = xcalloc(part->labels.len, sizeof(uint32_t)),
	};

	if (merger->nr_parts++ && (sum->lacks ^ part->lacks) & NEED_STACK)
		return error__set(err, -EINVAL,
				  "%s: callgrind and cachegrind profiles have no stacks, so they "
				  "can be summed only with each other",
				  part->path);
	if (!merger__add_events(merger, &transfer) && merger->nr_parts > 1)
		return error__set(
			err, -EINVAL,
			"%s: it shares no event (in the same unit) with the inputs before it, so "
			"there is nothing to sum; convert it by itself",
			part->path);
	if (merger->nr_runs + run_coverage__nr_runs(&part->coverage) > UINT32_MAX)
		return error__set(
			err, -ERANGE,
			"%s: together with the inputs before it, the runs add up to 2^32 or more",
			part->path);
	merger__align_factors(merger, part, transfer.events);
	merger__align_scales(merger, part, transfer.events);
	merger__add_coverage(merger, &transfer);
	for (size_t i = 0; i < part->dsos.len; i++)
		transfer.dsos[i] = merger__add_dso(merger, &transfer, &part->dsos.items[i]);
	merger__add_functions(merger, &transfer);
	for (size_t i = 0; i < part->frames.len; i++)
		transfer.frames[i] = transfer__frame(&transfer, part->frames.items[i]);
	for (size_t i = 0; i < part->labels.len; i++) {
		struct labels labels = { transfer__string(&transfer, part->labels.items[i].comm),
					 .cpu = -1 };

		transfer.labels[i] = builder__labels(&merger->builder, &labels);
	}
	merger__add_calls(merger, &transfer);
	sum->duration += part->duration;
	sum->lost += part->lost;
	sum->complete &= part->complete;
	sum->lacks = (sum->lacks & part->lacks) | NEED_THREAD | NEED_CPU;
	return merger__add_samples(merger, &transfer, err);
}

void merger__finish(struct merger *merger)
{
	struct profile *sum = merger->builder.profile;

	for (size_t i = 0; i < sum->events.len; i++)
		event_coverage__extend(&sum->events.items[i].coverage,
				       (double)merger->events.items[i].nr_runs,
				       (double)merger->nr_runs);
	sum->coverage.nr_summed = merger->has_uncounted_part ? 0 : merger->nr_runs;
}
