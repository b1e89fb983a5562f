/* SPDX-License-Identifier: GPL-2.0 */
/* From what a sample recorded of its callers to a stack of the profile's frames. */
#pragma once

#include "machine/machine.h"
#include "profile/profile.h"
#include "session/sample.h"
#include "unwind/cfi.h"

/* The fields of a sample that stacks are made from. */
#define STACK_PARTS                                                                 \
	(PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_REGS_USER | \
	 PERF_SAMPLE_STACK_USER)

struct stack_builder;

struct code_address {
	uint64_t address, offset;
	uint32_t object;
	bool is_return; /* The call is in the byte before it. */
};

struct code_addresses {
	struct code_address *items;
	size_t len, capacity;
};

/*
 * Borrows all. Without a @profile it gives only addresses. Frames get the indexes of the machine's
 * objects for their dsos.
 */
struct stack_builder *stack_builder__new(struct profile *profile, const struct machine *machine,
					 const struct perf_header *header,
					 const struct binary_finder *finder);
void stack_builder__delete(struct stack_builder *builder); /* Accepts NULL. */
DEFINE_SCOPED(stack_builder)

/* Call this when the machine has changed. */
void stack_builder__forget_mappings(struct stack_builder *builder);
/* Warns @profile of the stacks that were cut. Only the objects of the machine need be left. */
void stack_builder__warn(struct stack_builder *builder, struct profile *profile);

/* The stacks that these return last until the next is built. */

/* The callers of @sample, whose thread has @space. */
struct stack stack_builder__callers(struct stack_builder *builder, const struct sample *sample,
				    const struct space *space);
/* The same as addresses, from a builder that has no profile. */
const struct code_addresses *stack_builder__addresses(struct stack_builder *builder,
						      const struct sample *sample,
						      const struct space *space);
/* @inner followed by @outer, less the first @skip frames of that. Both are the profile's. */
struct stack stack_builder__join(struct stack_builder *builder, uint32_t inner, uint32_t outer,
				 size_t skip);
/* The profile's stack @inner, marked as cut for want of its deferred part. */
struct stack stack_builder__cut(struct stack_builder *builder, uint32_t inner);
/* Counts such a stack, in a builder that has no profile. */
void stack_builder__miss_chain(struct stack_builder *builder);
