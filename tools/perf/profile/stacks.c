// SPDX-License-Identifier: GPL-2.0
#include "profile/stacks.h"

enum { MEMO_SIZE = 1 << 14, MAPPINGS_KEPT = 4 };

/* A frame that was looked up lately. A few call sites make up most of all stacks. */
struct memo {
	uint64_t offset;
	uint32_t dso_and_mode, frame;
};

struct stack_builder {
	struct profile *profile;
	const struct machine *machine;
	const struct perf_header *header;

	const struct space *space; /* Of the sample at hand, as is the time. */
	uint64_t time;
	struct mapping
		mappings[2][MAPPINGS_KEPT]; /* For user mode and the kernel; the latest first. */
	VECTOR(uint32_t) frames; /* The stack being built. */
	struct memo memos[MEMO_SIZE];
};

struct stack_builder *stack_builder__new(struct profile *profile, const struct machine *machine,
					 const struct perf_header *header)
{
	struct stack_builder *builder = xcalloc(1, sizeof(*builder));

	builder->profile = profile;
	builder->machine = machine;
	builder->header = header;
	return builder;
}

void stack_builder__delete(struct stack_builder *builder)
{
	if (builder)
		vector__exit(&builder->frames);
	free(builder);
}

void stack_builder__forget_mappings(struct stack_builder *builder)
{
	memset(builder->mappings, 0, sizeof(builder->mappings));
}

static void stack_builder__find_mapping(struct stack_builder *builder, uint64_t address,
					bool kernel)
{
	struct mapping *kept = builder->mappings[kernel];
	size_t i = 1;

	while (i < MAPPINGS_KEPT - 1 && !mapping__covers(&kept[i], address, builder->time))
		i++;

	struct mapping found = kept[i];

	if (!mapping__covers(&found, address, builder->time))
		found = space__find(kernel ? &builder->machine->kernel : builder->space, address,
				    builder->time);
	memmove(kept + 1, kept, i * sizeof(*kept));
	kept[0] = found;
}

/* The caller has reserved the room. */
static ALWAYS_INLINE void stack_builder__push(struct stack_builder *builder, uint64_t address,
					      bool kernel)
{
	const struct mapping *mapping = builder->mappings[kernel];

	if (unlikely(!mapping__covers(mapping, address, builder->time)))
		stack_builder__find_mapping(builder, address, kernel);

	/* Without frame pointers a chain holds any number at all. They all make one frame. */
	uint64_t offset = mapping->object ? address - mapping->bias : 0;
	uint32_t dso_and_mode = (mapping->object + 1) * 2 + kernel;
	struct memo *memo = &builder->memos[(uint32_t)(offset + dso_and_mode) * 0x9e3779b1 /
					    (UINT32_MAX / MEMO_SIZE + 1)];

	if (unlikely(memo->offset != offset || memo->dso_and_mode != dso_and_mode)) {
		struct frame_key key = { offset, mapping->object, kernel ? 'k' : '.' };

		*memo = (struct memo){ offset, dso_and_mode,
				       hashmap__id(&builder->profile->frames, &key) };
	}
	builder->frames.items[builder->frames.len++] = memo->frame;
}

/* Whether the first address of a chain is the sample's own, which has a frame already. */
static bool stack_builder__is_leaf(const struct stack_builder *builder, const struct sample *sample,
				   uint64_t address, unsigned int cpumode)
{
	const struct evsel *evsel = &builder->header->evlist.evsels.items[sample->evsel];

	if (sample->is_late_chain)
		return false;
	/* A precise event corrects the sample's address, but may leave the chain's as it skidded.
	 */
	return address == sample->ip ||
	       (cpumode == sample->cpumode && evsel->attr.flags & ATTR_PRECISE);
}

static unsigned int cpumode_of_marker(uint64_t marker)
{
	if (marker == (uint64_t)PERF_CONTEXT_KERNEL)
		return PERF_RECORD_MISC_KERNEL;
	if (marker == (uint64_t)PERF_CONTEXT_USER)
		return PERF_RECORD_MISC_USER;
	return PERF_RECORD_MISC_CPUMODE_UNKNOWN; /* A guest or hypervisor, which we cannot name. */
}

/*
 * A chain has a part for each mode, after a marker. A part starts with where that mode was
 * stopped. The rest are return addresses, and the call is in the byte before each.
 */
static void stack_builder__add_chain(struct stack_builder *builder, const struct sample *sample,
				     bool kernel_only)
{
	const uint64_t *chain = sample->parts->callchain,
		       *end = chain + sample->parts->nr_callchain;
	unsigned int cpumode = sample->cpumode;
	bool first = true, returns = false;

	vector__reserve(&builder->frames, end - chain);
	for (; chain < end; chain++) {
		if (unlikely(*chain >= (uint64_t)PERF_CONTEXT_MAX)) {
			cpumode = cpumode_of_marker(*chain);
			returns = false;
			continue;
		}

		bool kernel = cpumode == PERF_RECORD_MISC_KERNEL;
		bool wanted = kernel || (cpumode == PERF_RECORD_MISC_USER && !kernel_only);

		if (likely(wanted && *chain) &&
		    !(first && stack_builder__is_leaf(builder, sample, *chain, cpumode)))
			stack_builder__push(builder, *chain - returns, kernel);
		first = false;
		returns = true;
	}
}

/* In its call-stack mode, the branch recorder holds the calls that have not returned yet. */
static void stack_builder__add_calls(struct stack_builder *builder, const struct sample *sample)
{
	const struct sample_parts *parts = sample->parts;

	vector__reserve(&builder->frames, parts->nr_branches + 1);
	if (sample->cpumode != PERF_RECORD_MISC_USER)
		stack_builder__push(builder, parts->branches[0].to, false);
	for (size_t i = 0; i < parts->nr_branches; i++)
		stack_builder__push(builder, parts->branches[i].from, false);
}

static struct stack stack_builder__finish(struct stack_builder *builder)
{
	struct stack stack = { builder->frames.items, builder->frames.len };

	builder->frames.len = 0;
	return stack;
}

struct stack stack_builder__callers(struct stack_builder *builder, const struct sample *sample,
				    const struct space *space)
{
	const struct evsel *evsel = &builder->header->evlist.evsels.items[sample->evsel];

	if (!sample->parts)
		return stack_builder__finish(builder);
	if (space != builder->space)
		memset(builder->mappings[0], 0, sizeof(builder->mappings[0]));
	builder->space = space;
	builder->time = sample->time;

	bool has_calls = sample->parts->nr_branches &&
			 evsel->attr.branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK;

	stack_builder__add_chain(builder, sample, has_calls);
	if (has_calls)
		stack_builder__add_calls(builder, sample);
	return stack_builder__finish(builder);
}

static void stack_builder__add_stack(struct stack_builder *builder, uint32_t id, size_t skip)
{
	struct stack stack = profile__stack(builder->profile, id);

	if (stack.len > skip)
		vector__append(&builder->frames, stack.frames + skip, stack.len - skip);
}

struct stack stack_builder__join(struct stack_builder *builder, uint32_t inner, uint32_t outer,
				 size_t skip)
{
	stack_builder__add_stack(builder, inner, 0);
	stack_builder__add_stack(builder, outer, skip);
	return stack_builder__finish(builder);
}

struct stack stack_builder__cut(struct stack_builder *builder, uint32_t inner)
{
	stack_builder__add_stack(builder, inner, 0);
	vector__push(&builder->frames, hashmap__id(&builder->profile->frames, &CUT_FRAME));
	return stack_builder__finish(builder);
}
