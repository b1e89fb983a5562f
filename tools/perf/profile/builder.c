// SPDX-License-Identifier: GPL-2.0
#include "profile/builder.h"

#include "session/limits.h"

void builder__init(struct builder *builder, struct profile *profile)
{
	uint32_t unknown = pool__add_string(&profile->strings, UNKNOWN_TEXT);

	*builder = (struct builder){ .profile = profile };
	vector__push(&profile->dsos, { .kind = OBJECT_UNKNOWN, .name = unknown, .path = unknown });
}

void builder__exit(struct builder *builder)
{
	hashmap__exit(&builder->frames);
	hashmap__exit(&builder->labels);
	hashmap__exit(&builder->threads);
	free(builder->samples.slots);
	stack_index__exit(&builder->stacks);
	vector__exit(&builder->stack);
}

uint32_t builder__function(struct builder *builder, const struct function *function)
{
	struct function *own = hashmap__findnew(&builder->profile->functions, &function->key);

	if (!own->file) {
		own->file = function->file;
		own->first_line = function->first_line;
		own->shape = function->shape;
		own->alias = function->alias;
	}
	if (!own->code.hash) {
		own->other_names = function->other_names;
		own->size = function->size;
		own->code = function->code;
		own->kin = function->kin;
	}
	own->nr_calls = own->nr_calls ?: function->nr_calls;
	own->has_namesake |= function->has_namesake;
	return own - builder->profile->functions.items;
}

uint32_t builder__frame(struct builder *builder, const struct frame *frame)
{
	struct profile *profile = builder->profile;
	uint32_t index = hashmap__id(&builder->frames, frame);

	if (index == profile->frames.len) {
		hash_index__add(&profile->frames.index, hash_bytes(&frame->key, sizeof(frame->key)),
				index);
		vector__push(&profile->frames, *frame);
	}
	return index;
}

uint32_t builder__thread(struct builder *builder, const struct profile_thread *thread)
{
	struct thread_key key = { thread->pid, thread->tid, thread->comm };
	uint32_t index = hashmap__id(&builder->threads, &key);

	if (index == builder->profile->threads.len)
		vector__push(&builder->profile->threads, *thread);
	return index;
}

uint32_t builder__labels(struct builder *builder, const struct labels *labels)
{
	uint32_t index = hashmap__id(&builder->labels, labels);

	if (index == builder->profile->labels.len)
		vector__push(&builder->profile->labels, *labels);
	return index;
}

uint32_t builder__named_frame(struct builder *builder, const char *name, uint32_t level)
{
	struct function function = { .key.name = builder__string(builder, name) };
	struct frame frame = {
		.key = strcmp(name, CUT_NAME) ? (struct frame_key){ .level = level } : CUT_FRAME,
		.function = builder__function(builder, &function),
	};

	if (frame.key.offset != CUT_FRAME.offset)
		frame.key.offset = frame.function;
	return builder__frame(builder, &frame);
}

uint32_t builder__no_labels(struct builder *builder)
{
	struct profile_thread thread = { -1, -1, .comm = builder__string(builder, UNKNOWN_TEXT) };
	struct labels labels = { thread.comm, builder__thread(builder, &thread), .cpu = -1 };

	return builder__labels(builder, &labels);
}

struct sample_key builder__take_stack(struct builder *builder)
{
	const uint32_t *frames = builder->stack.items;
	size_t len = builder->stack.len - 1;

	builder->stack.len = 0;
	return (struct sample_key){
		.frame = frames[0],
		.callers = stack_index__add(&builder->stacks, &builder->profile->stacks, frames + 1,
					    len),
	};
}

void builder__add(struct builder *builder, const struct sample_key *key, const struct cost *cost)
{
	struct profile *profile = builder->profile;
	uint32_t hash = hash_bytes(key, sizeof(*key));
	struct profile_sample *sample =
		hash_index__find(&builder->samples, hash, profile->samples.items, sizeof(*sample),
				 key, sizeof(*key));

	if (!sample) {
		hash_index__add(&builder->samples, hash, profile->samples.len);
		sample = vector__push(&profile->samples, { .key = *key });
	}
	cost__add(&sample->cost, cost);
}

struct sample_key builder__take_sorted_stack(struct builder *builder)
{
	struct profile *profile = builder->profile;
	size_t old_len = profile->stacks.len;
	uint32_t last = profile->samples.len ? vector__last(&profile->samples)->key.callers : 0;
	uint32_t callers = stack_table__add(&profile->stacks, builder->stack.items + 1,
					    builder->stack.len - 1);

	builder->stack.len = 0;
	if (last &&
	    stack__equals(profile__stack(profile, callers), profile__stack(profile, last))) {
		profile->stacks.len = old_len;
		callers = last;
	}
	return (struct sample_key){ .frame = builder->stack.items[0], .callers = callers };
}

void builder__add_sorted(struct builder *builder, const struct sample_key *key,
			 const struct cost *cost)
{
	struct profile *profile = builder->profile;
	struct profile_sample *last = profile->samples.len ? vector__last(&profile->samples) : NULL;

	if (last && !memcmp(&last->key, key, sizeof(*key)))
		cost__add(&last->cost, cost);
	else
		vector__push(&profile->samples, { *key, *cost });
}

void profile_call__add(struct profile_call *call, uint64_t period)
{
	call->period += min(period, MAX_TOTAL - call->period);
}

void profile__add_call(struct profile *profile, const struct profile_call_key *key, uint64_t period)
{
	profile_call__add(hashmap__findnew(&profile->calls, key), period);
}
