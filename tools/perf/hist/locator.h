/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finds the hist entry of each frame of a profile's samples. A key is worked out once for a frame,
 * and again only when the frame turns up under other labels, so a stack costs a load per frame.
 */
#pragma once

#include "hist/hists.h"

#define NO_ENTRY UINT32_MAX

/* Gives stacks as the options want them. */
struct stack_reader {
	const struct profile_names *names;
	size_t max_callers;
	VECTOR(uint32_t) expanded;
};

struct stack_reader stack_reader__init(const struct profile_names *names,
				       const struct filter *filter);
void stack_reader__exit(struct stack_reader *reader);
/* Applies --max-stack to the @callers of @frame, and adds the frames of inlined functions. */
struct stack stack_reader__adjust(struct stack_reader *reader, uint32_t frame,
				  struct stack callers);

/* If inlined functions add frames to the stack, it lasts only until the next call. */
static inline struct stack stack_reader__callers(struct stack_reader *reader,
						 const struct sample_key *sample)
{
	struct stack callers = profile__stack(reader->names->profile, sample->callers);

	if (callers.len > reader->max_callers || reader->names->hosts.len)
		return stack_reader__adjust(reader, sample->frame, callers);
	return callers;
}

struct locator {
	const struct profile_names *names;
	const struct sort_order *order;
	const struct filter *filter;
	struct stack_reader stacks;

	/* The sample at hand. */
	struct hists *hists;
	struct sample_key sample;
	uint32_t parent;
	uint32_t context; /* From 1. Equal for samples whose keys differ only by their frames. */

	HASHMAP(struct locator_context) contexts;
	struct located {
		uint32_t context, entry;
	} * frames; /* By frame: its entry when it was last looked up. */
	/*
	 * A cache like `frames`, by the symbol's id modulo its size. That size is 0 if a key or
	 * filter tells the frames of one function apart.
	 */
	struct located_function *functions;
	uint32_t nr_functions;
};

/* Borrows all three. */
struct locator locator__init(const struct profile_names *names, const struct sort_order *order,
			     const struct filter *filter);
void locator__exit(struct locator *locator);

/* What locator__enter() does when the context may have changed. */
bool locator__find_context(struct locator *locator, struct hists *hists,
			   const struct sample_key *sample);

static inline bool locator__has_labels_of(const struct locator *locator,
					  const struct sample_key *sample)
{
	return locator->context && sample->event == locator->sample.event &&
	       sample->labels == locator->sample.labels;
}

/* Turns to @sample, whose event has @hists. Returns false if its stack is filtered out. */
static inline bool locator__enter(struct locator *locator, struct hists *hists,
				  const struct sample_key *sample)
{
	if (!locator->filter->stacks.matches && locator__has_labels_of(locator, sample))
		return true;
	return locator__find_context(locator, hists, sample);
}

uint32_t locator__look_up(struct locator *locator, uint32_t frame);

/* The position of @frame's entry, which is added if it is missing; NO_ENTRY if it is filtered. */
static inline uint32_t locator__entry(struct locator *locator, uint32_t frame)
{
	struct located *known = &locator->frames[frame];

	if (unlikely(known->context != locator->context))
		*known = (struct located){ locator->context, locator__look_up(locator, frame) };
	return known->entry;
}

/* Asks for the memory that a sample some way after @sample will need. */
static ALWAYS_INLINE void locator__prefetch(const struct locator *locator,
					    const struct profile_sample *sample)
{
	enum { LOOKAHEAD = 8 };
	const struct profile *profile = locator->names->profile;

	if (vector__last(&profile->samples) - sample < LOOKAHEAD)
		return;
	__builtin_prefetch(&locator->frames[sample[LOOKAHEAD].key.frame]);
	stack_table__prefetch(&profile->stacks, sample[LOOKAHEAD].key.callers);
}
