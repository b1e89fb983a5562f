/* SPDX-License-Identifier: GPL-2.0 */
/* From the samples of a function to its instructions, and their locations in the source. */
#pragma once

#include "annotate/body.h"

/* The samples at one address. */
struct hit {
	struct hit_key {
		uint32_t origin;
		uint32_t is_inlined; /* The function was inlined into the one that is here. */
		uint64_t start, offset; /* In the dso: of the symbol, and of the address. */
	} key;
	const struct profile_names *names;
	const struct frame *frame;
	struct cost cost;
};

/* Adds the instructions of one origin. @hits are all its hits, sorted by key. */
void annotation__read_code(struct annotation *annotation, const struct hit *hits, size_t count,
			   const struct annotate_target *target, struct dsos *dsos);
