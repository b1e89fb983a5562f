/* SPDX-License-Identifier: GPL-2.0 */
/* From a sample's user registers and stack dump to the addresses of its calls. It names nothing. */
#pragma once

#include "machine/recent-mappings.h"
#include "session/sample.h"
#include "unwind/rule-cache.h"
#include "unwind/stack-end.h"

/* One recording's, for one thread at a time. */
struct unwinder {
	const struct perf_header *header;
	struct rule_cache rules;
	/*
	 * The latest result: where user mode was stopped, and then an address within each call. A
	 * thread of the kernel's has none.
	 */
	VECTOR(uint64_t) addresses;
};

/* Borrows all that its arguments point to. */
void unwinder__init(struct unwinder *unwinder, const struct perf_header *header,
		    const struct objects *objects, const struct binary_finder *finder);
void unwinder__exit(struct unwinder *unwinder);

/* For both of these, @sample has user registers, and @mappings is aimed at it. */

enum stack_end unwinder__unwind(struct unwinder *unwinder, const struct sample *sample,
				struct recent_mappings *mappings);
/*
 * A frame-pointer chain misses the caller of a function that has left its return address in the
 * link register. If the code at @pc is such, returns that address, and else 0.
 */
uint64_t unwinder__link_register(struct unwinder *unwinder, const struct sample *sample,
				 struct recent_mappings *mappings, uint64_t pc);
