/* SPDX-License-Identifier: GPL-2.0 */
/* Finds a sample's callers in its call chain, its stack dump or its branch records. */
#pragma once

#include "machine/machine.h"
#include "samples/resolved-sample.h"
#include "samples/truncated-stacks.h"
#include "unwind/unwinder.h"

/* The fields of a sample that stacks are made from. */
#define STACK_PARTS                                                                 \
	(PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_REGS_USER | \
	 PERF_SAMPLE_STACK_USER)

struct stack_builder {
	const struct machine *machine;
	const struct perf_header *header;
	struct unwinder unwinder;
	struct recent_mappings mappings[2]; /* For user mode and the kernel. */
	struct truncated_stacks truncated;
	/* Those of one sample after another, until the user empties it. */
	struct mapped_addresses callers;
	CACHE_PADDING;
};

/* Borrows all. */
void stack_builder__init(struct stack_builder *builder, const struct machine *machine,
			 const struct perf_header *header, const struct binary_finder *finder);
void stack_builder__exit(struct stack_builder *builder);
/* Call this when the machine has changed. */
void stack_builder__forget_mappings(struct stack_builder *builder);
/* Appends the callers of @resolved to builder->callers, and points @resolved at them. */
void stack_builder__add(struct stack_builder *builder, struct resolved_sample *resolved);
