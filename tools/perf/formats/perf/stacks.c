// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/stacks.h"

#include "formats/perf/truncated-stacks.h"
#include "unwind/unwinder.h"

enum {
	MEMO_SIZE = 1 << 16,
	MAX_RECORDED_CALLS = 32, /* No processor's branch recorder holds more. */
};

/* A frame that was looked up lately. A few call source locations make up most of all stacks. */
struct memo {
	uint64_t offset;
	uint32_t dso_and_mode, frame;
};

/* A frame of the stack being built, while its memo is on the way from memory. */
struct pending_frame {
	uint64_t offset;
	uint32_t dso_and_mode, slot;
};

struct stack_builder {
	struct profile *profile;
	const struct machine *machine;
	const struct perf_header *header;

	struct unwinder unwinder;
	struct cuts cuts;

	struct recent_mappings mappings[2]; /* For user mode and the kernel. */
	VECTOR(uint32_t) frames; /* The stack being built. */
	VECTOR(struct pending_frame) pending; /* Its next frames. */
	struct code_addresses addresses; /* In its place, if there is no profile. */
	struct memo memos[MEMO_SIZE];
};

struct stack_builder *stack_builder__new(struct profile *profile, const struct machine *machine,
					 const struct perf_header *header,
					 const struct binary_finder *finder)
{
	struct stack_builder *builder = xcalloc(1, sizeof(*builder));

	builder->profile = profile;
	builder->machine = machine;
	builder->header = header;
	unwinder__init(&builder->unwinder, header, &machine->objects, finder);
	return builder;
}

void stack_builder__delete(struct stack_builder *builder)
{
	if (!builder)
		return;
	unwinder__exit(&builder->unwinder);
	hashmap__exit(&builder->cuts.counts);
	vector__exit(&builder->frames);
	vector__exit(&builder->pending);
	vector__exit(&builder->addresses);
	free(builder);
}

void stack_builder__forget_mappings(struct stack_builder *builder)
{
	recent_mappings__forget(&builder->mappings[false]);
	recent_mappings__forget(&builder->mappings[true]);
}

void stack_builder__warn(struct stack_builder *builder, struct profile *profile)
{
	cuts__warn(&builder->cuts, &builder->unwinder.rules, profile);
}

/* The caller has reserved the room. */
static ALWAYS_INLINE void stack_builder__push_any(struct stack_builder *builder, uint64_t address,
						  bool kernel, bool is_return)
{
	const struct mapping *mapping =
		recent_mappings__find(&builder->mappings[kernel], address - is_return);

	if (unlikely(!builder->profile)) {
		vector__push(&builder->addresses,
			     { address, address - mapping->bias, mapping->object, is_return });
		return;
	}

	/* Without frame pointers a chain holds any number at all. They all make one frame. */
	uint64_t offset = mapping->object ? address - is_return - mapping->bias : 0;
	uint32_t dso_and_mode = (mapping->object + 1) * 2 + kernel;
	uint32_t slot =
		(uint32_t)(offset + dso_and_mode) * 0x9e3779b1 / (UINT32_MAX / MEMO_SIZE + 1);

	__builtin_prefetch(&builder->memos[slot]);
	builder->pending.items[builder->pending.len++] =
		(struct pending_frame){ offset, dso_and_mode, slot };
}

/* The memos outgrow the processor's caches, so a whole stack's are fetched before any is read. */
static void stack_builder__settle(struct stack_builder *builder)
{
	vector__reserve(&builder->frames, builder->pending.len);
	vector__for_each(&builder->pending, wanted) {
		struct memo *memo = &builder->memos[wanted->slot];

		if (unlikely(memo->offset != wanted->offset ||
			     memo->dso_and_mode != wanted->dso_and_mode)) {
			struct frame_key key = { wanted->offset, wanted->dso_and_mode / 2 - 1,
						 wanted->dso_and_mode % 2 ? 'k' : '.' };

			*memo = (struct memo){ wanted->offset, wanted->dso_and_mode,
					       hashmap__id(&builder->profile->frames, &key) };
		}
		builder->frames.items[builder->frames.len++] = memo->frame;
	}
	builder->pending.len = 0;
}

static void stack_builder__push(struct stack_builder *builder, uint64_t address, bool kernel)
{
	stack_builder__push_any(builder, address, kernel, false);
}

/* Whether the first address of a chain is the sample's own, which has a frame already. */
static bool sample__starts_chain(const struct sample *sample, const struct event_attr *attr,
				 uint64_t address, unsigned int cpumode)
{
	if (sample->is_late_chain)
		return false;
	/* A precise event corrects the sample's address, but not always the chain's. */
	return address == sample->ip || (cpumode == sample->cpumode && attr->flags & ATTR_PRECISE);
}

static unsigned int cpumode_of_marker(uint64_t marker)
{
	if (marker == (uint64_t)PERF_CONTEXT_KERNEL)
		return PERF_RECORD_MISC_KERNEL;
	if (marker == (uint64_t)PERF_CONTEXT_USER)
		return PERF_RECORD_MISC_USER;
	return PERF_RECORD_MISC_CPUMODE_UNKNOWN; /* A guest or hypervisor, which we cannot name. */
}

/* @chain is at the address where user mode was stopped. */
static void stack_builder__add_link_register(struct stack_builder *builder,
					     const struct sample *sample, const uint64_t *chain,
					     const uint64_t *end)
{
	uint64_t lr =
		unwinder__link_register(&builder->unwinder, sample, builder->mappings, chain[0]);

	if (lr && (chain + 1 == end || chain[1] != lr))
		stack_builder__push_any(builder, lr, false, true);
}

/*
 * A chain has a part for each mode, after a marker. A part starts with where that mode was
 * stopped. The rest are return addresses, and the call is in the byte before each.
 */
static enum stack_end stack_builder__add_chain(struct stack_builder *builder,
					       const struct sample *sample,
					       const struct event_attr *attr, bool kernel_only)
{
	const struct sample_parts *parts = sample->parts;
	const uint64_t *chain = parts->callchain, *end = chain ? chain + parts->nr_callchain : NULL;
	unsigned int cpumode = sample->cpumode;
	ptrdiff_t depth = 0;

	vector__reserve(&builder->pending, 2 * (size_t)parts->nr_callchain);
	while (chain != end) {
		if (*chain >= (uint64_t)PERF_CONTEXT_MAX) {
			cpumode = cpumode_of_marker(*chain++);
			continue;
		}

		bool kernel = cpumode == PERF_RECORD_MISC_KERNEL;
		bool wanted = kernel || (cpumode == PERF_RECORD_MISC_USER && !kernel_only);
		const uint64_t *first = chain;

		if (wanted && *first &&
		    (depth || !sample__starts_chain(sample, attr, *first, cpumode)))
			stack_builder__push(builder, *first, kernel);
		if (wanted && !kernel && parts->regs && !parts->stack_size)
			stack_builder__add_link_register(builder, sample, first, end);
		for (chain++; chain != end && *chain < (uint64_t)PERF_CONTEXT_MAX; chain++)
			if (likely(wanted && *chain))
				stack_builder__push_any(builder, *chain, kernel, true);
		depth += chain - first;
	}
	/* The kernel's limit says nothing of a user part that was made later, or is not wanted. */
	if (parts->cookie || (cpumode != PERF_RECORD_MISC_KERNEL &&
			      (kernel_only || attr->flags & ATTR_EXCLUDE_CALLCHAIN_USER)))
		return STACK_COMPLETE;
	return depth == (attr->sample_max_stack ?: PERF_MAX_STACK_DEPTH) ? CUT_MAX_STACK :
									   STACK_COMPLETE;
}

/* In its call-stack mode, the branch recorder holds the calls that have not returned yet. */
static enum stack_end stack_builder__add_calls(struct stack_builder *builder,
					       const struct sample *sample)
{
	const struct sample_parts *parts = sample->parts;

	vector__reserve(&builder->pending, parts->nr_branches + 1);
	if (sample->cpumode != PERF_RECORD_MISC_USER)
		stack_builder__push(builder, parts->branches[0].to, false);
	for (size_t i = 0; i < parts->nr_branches && parts->branches[i].from; i++)
		stack_builder__push(builder, parts->branches[i].from, false);
	return parts->nr_branches == MAX_RECORDED_CALLS ? CUT_BRANCHES_FULL : STACK_COMPLETE;
}

static enum stack_end stack_builder__add_dump(struct stack_builder *builder,
					      const struct sample *sample)
{
	struct unwinder *unwinder = &builder->unwinder;
	enum stack_end end = unwinder__unwind(unwinder, sample, builder->mappings);

	vector__reserve(&builder->pending, unwinder->addresses.len);
	for (size_t i = sample->cpumode == PERF_RECORD_MISC_USER; i < unwinder->addresses.len; i++)
		stack_builder__push(builder, unwinder->addresses.items[i], false);
	return end;
}

/* simpleperf unwinds as it records, and may keep the dump beside the chain that it made. */
static bool sample__needs_unwinding(const struct sample *sample, const struct event_attr *attr)
{
	const struct sample_parts *parts = sample->parts;
	bool in_user_part = sample->cpumode == PERF_RECORD_MISC_USER;
	size_t user_depth = 0;

	if (!parts->regs || parts->cookie || !(attr->sample_type & PERF_SAMPLE_STACK_USER))
		return false;
	for (size_t i = 0; i < parts->nr_callchain; i++)
		if (parts->callchain[i] >= (uint64_t)PERF_CONTEXT_MAX)
			in_user_part = parts->callchain[i] == (uint64_t)PERF_CONTEXT_USER;
		else
			user_depth += in_user_part;
	return user_depth <= 1;
}

static void stack_builder__mark_cut(struct stack_builder *builder, struct cut cut)
{
	if (builder->profile)
		vector__push(&builder->frames, hashmap__id(&builder->profile->frames, &CUT_FRAME));
	cuts__add(&builder->cuts, cut);
}

/* The object in which the unwinder gave up. */
static uint32_t stack_builder__last_object(struct stack_builder *builder)
{
	const struct unwinder *unwinder = &builder->unwinder;

	if (!unwinder->addresses.len)
		return 0;
	return recent_mappings__find(builder->mappings, *vector__last(&unwinder->addresses))
		->object;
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
	const struct event_attr *attr = &builder->header->evlist.evsels.items[sample->evsel].attr;

	builder->cuts.nr_stacks += !sample->is_late_chain;
	if (!sample->parts)
		return stack_builder__finish(builder);
	recent_mappings__aim(&builder->mappings[false], space, sample->time);
	recent_mappings__aim(&builder->mappings[true], &builder->machine->kernel, sample->time);

	bool has_calls = sample->parts->nr_branches && !sample->parts->cookie &&
			 attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK;
	bool has_dump = sample__needs_unwinding(sample, attr);
	struct cut cut = { .cause = stack_builder__add_chain(builder, sample, attr,
							     has_calls || has_dump) };

	if (!cut.cause && has_dump) {
		cut.cause = stack_builder__add_dump(builder, sample);
		cut.object = stack_builder__last_object(builder);
	} else if (!cut.cause && has_calls) {
		cut.cause = stack_builder__add_calls(builder, sample);
	}
	stack_builder__settle(builder);
	if (cut.cause)
		stack_builder__mark_cut(builder, cut);
	return stack_builder__finish(builder);
}

const struct code_addresses *stack_builder__addresses(struct stack_builder *builder,
						      const struct sample *sample,
						      const struct space *space)
{
	builder->addresses.len = 0;
	stack_builder__callers(builder, sample, space);
	return &builder->addresses;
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

void stack_builder__miss_chain(struct stack_builder *builder)
{
	stack_builder__mark_cut(builder, (struct cut){ .cause = CUT_CHAIN_LOST });
}

struct stack stack_builder__cut(struct stack_builder *builder, uint32_t inner)
{
	stack_builder__add_stack(builder, inner, 0);
	stack_builder__miss_chain(builder);
	return stack_builder__finish(builder);
}
