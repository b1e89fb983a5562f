/* SPDX-License-Identifier: GPL-2.0 */
/* Fills a profile from parts that are named already, and keeps one copy of each. */
#pragma once

#include "profile/profile.h"

/* Stands for a dso or comm that an input does not give. */
#define UNKNOWN_TEXT "[unknown]"
/* The unit of values that do not say what they count. */
#define PLAIN_COUNTS "counts"

struct builder {
	struct profile *profile;
	/* Each is in step with the profile's list of that name. */
	HASHMAP(struct { struct frame key; }) frames;
	HASHMAP(struct { struct labels key; }) labels;
	HASHMAP(struct {
		struct thread_key {
			int32_t pid;
			int32_t tid;
			uint32_t comm;
		} key;
	}) threads;
	struct hash_index samples;
	struct stack_index stacks;
	VECTOR(uint32_t) stack; /* For the caller to fill: the running code first. */
};

/* Borrows @profile, which is empty, and gives it the unknown dso as number 0. */
void builder__init(struct builder *builder, struct profile *profile);
void builder__exit(struct builder *builder);

static inline uint32_t builder__string(struct builder *builder, const char *text)
{
	return pool__add_string(&builder->profile->strings, text);
}

/* Each returns the part's index. Frames with one key stay apart if their functions or source
 * locations differ.
 */
uint32_t builder__function(struct builder *builder, const struct function *function);
uint32_t builder__frame(struct builder *builder, const struct frame *frame);
uint32_t builder__thread(struct builder *builder, const struct profile_thread *thread);
uint32_t builder__labels(struct builder *builder, const struct labels *labels);
/* A frame of which only a name is known. CUT_NAME gives the cut frame. */
uint32_t builder__named_frame(struct builder *builder, const char *name, uint32_t level);
/* Labels that say nothing. */
uint32_t builder__no_labels(struct builder *builder);

/* Empties builder->stack, which must not be empty, into the frame and callers of a key. */
struct sample_key builder__take_stack(struct builder *builder);
void builder__add(struct builder *builder, const struct sample_key *key, const struct cost *cost);
/*
 * The same two for samples that are sorted by stack: each is compared with the last one only, which
 * needs no hash table. Use one pair or the other for all samples of a profile.
 */
struct sample_key builder__take_sorted_stack(struct builder *builder);
void builder__add_sorted(struct builder *builder, const struct sample_key *key,
			 const struct cost *cost);

/* Recursion may count a cost many times, so these stop at MAX_TOTAL. */
void profile_call__add(struct profile_call *call, uint64_t period);
void profile__add_call(struct profile *profile, const struct profile_call_key *key,
		       uint64_t period);

/* The cost of @samples samples that are taken to have equal periods. */
static inline struct cost cost__spread(uint64_t samples, uint64_t period)
{
	return (struct cost){ samples, period,
			      samples ? (double)period * (double)period / (double)samples : 0 };
}
