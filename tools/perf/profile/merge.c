// SPDX-License-Identifier: GPL-2.0
#include "profile/merge.h"

#include "profile/builder.h"
#include "profile/scale.h"

struct merged_event {
	struct merged_event_key {
		uint32_t counts, unit, core_kind, excludes;
		uint32_t turn; /* An event may be recorded twice. */
	} key;
	size_t last_part;
	uint64_t total;
};

struct merged_dso {
	struct merged_dso_key {
		uint32_t kind, name, path;
		struct build_id build_id;
	} key;
};

/*
 * The kernel, JIT code and a rebuilt program have a function at another place in each run, so it
 * is known by its name, and keeps the start that it had first.
 */
struct merged_function {
	struct function_key key; /* Without a start, unless only that tells it from another. */
	uint32_t number; /* Its index plus one. */
};

struct merger {
	struct builder builder;
	size_t nr_parts;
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

/* Returns whether any is an event that the sum had. */
static bool merger__add_events(struct merger *merger, struct transfer *transfer)
{
	struct profile *sum = merger->builder.profile;
	bool shared = false;

	vector__for_each(&transfer->part->events, own) {
		struct profile_event event = *own;
		struct merged_event_key key = {
			.counts = event.counts = transfer__string(transfer, own->counts),
			.unit = event.unit = transfer__string(transfer, own->unit),
			.core_kind = event.core_kind = transfer__string(transfer, own->core_kind),
			.excludes = own->excludes,
		};
		struct merged_event *merged;
		size_t index;

		while ((merged = hashmap__findnew(&merger->events, &key))->last_part ==
		       merger->nr_parts)
			key.turn++;
		shared |= merged->last_part && !own->dummy;
		merged->last_part = merger->nr_parts;
		index = transfer->events[own - transfer->part->events.items] =
			merged - merger->events.items;
		event.name = transfer__string(transfer, own->name);
		if (index == sum->events.len)
			vector__push(&sum->events, event);
		sum->events.items[index].estimated |= own->estimated;
	}
	return shared;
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
		vector__push(&sum->dsos, { own->kind, key.name, path, key.build_id });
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
		function.file = transfer__string(transfer, own->file);
		function.alias = transfer__string(transfer, own->alias);
		key = has_twin ? function.key : function_key__without_start(function.key);
		merged = hashmap__findnew(&merger->functions, &key);
		if (merged->number)
			function.key =
				merger->builder.profile->functions.items[merged->number - 1].key;
		merged->number = builder__function(&merger->builder, &function) + 1;
		transfer->functions[own - part->functions.items] = merged->number - 1;
	}
	hashmap__exit(&names);
}

static uint32_t transfer__sites(const struct transfer *transfer, uint32_t id)
{
	const struct source_site *own = pool__data(&transfer->part->sites, id);
	size_t count = pool__size(&transfer->part->sites, id) / sizeof(*own);
	AUTO_FREE struct source_site *sites = xcalloc(count, sizeof(*sites));

	for (size_t i = 0; i < count; i++)
		sites[i] = (struct source_site){ transfer->functions[own[i].function],
						 transfer__string(transfer, own[i].file),
						 own[i].line };
	return pool__add(&transfer->builder->profile->sites, sites, count * sizeof(*sites));
}

static uint32_t transfer__frame(const struct transfer *transfer, struct frame frame)
{
	const struct profile *sum = transfer->builder->profile;

	frame.key.dso = transfer->dsos[frame.key.dso];
	frame.sites = transfer__sites(transfer, frame.sites);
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
			return error__set(err, -ERANGE,
					  "%s: with it, the periods add up to more than 2^63",
					  transfer->part->path);
		*total += sample->cost.period;
		vector__push(&builder->stack, transfer->frames[sample->key.frame]);
		for (size_t i = 0; i < callers.len; i++)
			vector__push(&builder->stack, transfer->frames[callers.frames[i]]);
		key = builder__take_stack(builder);
		key.event = transfer->events[sample->key.event];
		key.labels = transfer->labels[sample->key.labels];
		builder__add(builder, &key, &sample->cost);
	}
	return 0;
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

	merger->nr_parts++;
	if (!merger__add_events(merger, &transfer) && merger->nr_parts > 1)
		return error__set(
			err, -EINVAL,
			"%s: it has no event, in the same unit, of the inputs before it, so "
			"there is nothing to sum; convert it by itself",
			part->path);
	merger__align_scales(merger, part, transfer.events);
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
	sum->duration += part->duration;
	sum->lost += part->lost;
	sum->complete &= part->complete;
	sum->lacks = (sum->lacks & part->lacks) | NEED_THREAD | NEED_CPU;
	return merger__add_samples(merger, &transfer, err);
}
