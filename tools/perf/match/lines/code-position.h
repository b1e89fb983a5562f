/* SPDX-License-Identifier: GPL-2.0 */
/* A place in the code, in terms that hold from one build to the next. */
#pragma once

#include "match/names.h"

#define NO_LINE UINT32_MAX

struct code_position {
	uint64_t offset; /* In its function; in its dso for code without one. */
	uint32_t symbol, line; /* Name ids. The line may be NO_LINE. */
};

/* @names must have symbols and source lines. */
struct code_position names__code_position(const struct names *names,
					  const struct profile_names *ids, uint32_t frame);

static inline bool code_positions__have_lines(const struct code_position *start,
					      const struct code_position *end)
{
	return start->line != NO_LINE && end->line != NO_LINE;
}
