/* SPDX-License-Identifier: GPL-2.0 */
/* Which samples are streamed, and where to. */
#pragma once

#include "formats/load.h"
#include "script/selection.h"

/* Borrows all. */
struct feed_opts {
	const struct load_input *input;
	const struct load_opts *load;
	const struct filter_opts *names;
	unsigned int max_stack; /* 0 for all frames. */
	const struct script_sink *sink;
	struct strlist *warnings; /* To add to. */
};

/* What the sink and the filters need together. */
static inline unsigned int feed_opts__needs(const struct feed_opts *opts)
{
	return opts->sink->needs | filter_opts__needs(opts->names);
}

/* How many of @depth frames are passed on. */
static inline size_t feed_opts__depth(const struct feed_opts *opts, size_t depth)
{
	return opts->max_stack ? min(depth, (size_t)opts->max_stack) : depth;
}
