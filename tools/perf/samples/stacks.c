// SPDX-License-Identifier: GPL-2.0
#include "samples/stacks.h"

enum { MAX_RECORDED_CALLS = 32 }; /* No processor's branch recorder holds more. */

void stack_builder__init(struct stack_builder *builder, const struct machine *machine,
			 const struct perf_header *header, const struct binary_finder *finder)
{
	*builder = (struct stack_builder){ .machine = machine, .header = header };
	unwinder__init(&builder->unwinder, header, &machine->objects, finder);
}

void stack_builder__exit(struct stack_builder *builder)
{
	unwinder__exit(&builder->unwinder);
	hashmap__exit(&builder->truncated.counts);
	vector__exit(&builder->callers);
}

void stack_builder__forget_mappings(struct stack_builder *builder)
{
	recent_mappings__forget(&builder->mappings[false]);
	recent_mappings__forget(&builder->mappings[true]);
}

/* The caller has reserved the room. */
static ALWAYS_INLINE void stack_builder__push_any(struct stack_builder *builder, uint64_t address,
						  bool kernel, bool is_return)
{
	const struct mapping *mapping =
		recent_mappings__find(&builder->mappings[kernel], address - is_return);

	builder->callers.items[builder->callers.len++] = (struct mapped_address){
		address, address - mapping->bias, mapping->object, kernel ? 'k' : '.', is_return,
	};
}

static void stack_builder__push(struct stack_builder *builder, uint64_t address, bool kernel)
{
	stack_builder__push_any(builder, address, kernel, false);
}

/* Pushes the return addresses from @chain on, up to the next marker, and returns where that is. */
static const uint64_t *stack_builder__push_returns(struct stack_builder *builder, bool kernel,
						   const uint64_t *chain, const uint64_t *end)
{
	struct mapped_address *caller = builder->callers.items + builder->callers.len;
	struct mapping mapping = { 0 };

	for (; chain != end && *chain < (uint64_t)PERF_CONTEXT_MAX; chain++) {
		uint64_t address = *chain;

		if (unlikely(address - 1 - mapping.start >= mapping.end - mapping.start)) {
			if (!address)
				continue;
			mapping = *recent_mappings__find(&builder->mappings[kernel], address - 1);
		}
		*caller++ = (struct mapped_address){ address, address - mapping.bias,
						     mapping.object, kernel ? 'k' : '.', true };
	}
	builder->callers.len = caller - builder->callers.items;
	return chain;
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

	vector__reserve(&builder->callers, 2 * (size_t)parts->nr_callchain);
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
		chain++;
		if (wanted)
			chain = stack_builder__push_returns(builder, kernel, chain, end);
		while (chain != end && *chain < (uint64_t)PERF_CONTEXT_MAX)
			chain++;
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

	vector__reserve(&builder->callers, parts->nr_branches + 1);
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

	vector__reserve(&builder->callers, unwinder->addresses.len);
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

/* The object in which the unwinder gave up. */
static uint32_t stack_builder__last_object(struct stack_builder *builder)
{
	const struct unwinder *unwinder = &builder->unwinder;

	if (!unwinder->addresses.len)
		return 0;
	return recent_mappings__find(builder->mappings, *vector__last(&unwinder->addresses))
		->object;
}

static struct truncation stack_builder__add_callers(struct stack_builder *builder,
						    const struct sample *sample,
						    const struct space *space)
{
	const struct event_attr *attr = &builder->header->evlist.evsels.items[sample->evsel].attr;

	recent_mappings__aim(&builder->mappings[false], space, sample->time);
	recent_mappings__aim(&builder->mappings[true], &builder->machine->kernel, sample->time);

	bool has_calls = sample->parts->nr_branches && !sample->parts->cookie &&
			 attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK;
	bool has_dump = sample__needs_unwinding(sample, attr);
	struct truncation cut = { .cause = stack_builder__add_chain(builder, sample, attr,
								    has_calls || has_dump) };

	if (!cut.cause && has_dump) {
		cut.cause = stack_builder__add_dump(builder, sample);
		cut.object = stack_builder__last_object(builder);
	} else if (!cut.cause && has_calls) {
		cut.cause = stack_builder__add_calls(builder, sample);
	}
	return cut;
}

void stack_builder__add(struct stack_builder *builder, struct resolved_sample *resolved)
{
	const struct sample *sample = resolved->sample;
	size_t first = builder->callers.len;
	struct truncation cut = { .cause = STACK_COMPLETE };

	if (sample->parts)
		cut = stack_builder__add_callers(builder, sample, resolved->space);
	builder->truncated.nr_stacks += !sample->is_late_chain;
	if (cut.cause)
		truncated_stacks__add(&builder->truncated, cut);
	resolved->is_truncated = cut.cause != STACK_COMPLETE;
	resolved->nr_callers = builder->callers.len - first;
	resolved->callers = resolved->nr_callers ? builder->callers.items + first : NULL;
}
