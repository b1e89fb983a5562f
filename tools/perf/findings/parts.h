/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The parts of a profile that may explain a change: a function's own code, the function with all
 * that it calls, or its calls of one other function.
 */
#pragma once

#include "findings/paths.h"

/* A part holds most of a change if it has this share of the difference. */
#define MOST 0.7
/* A callee is worth naming if it has this share of the difference. */
#define NOTABLE 0.1

enum { PART_SELF = UINT32_MAX, PART_ALL = UINT32_MAX - 1 };

struct part {
	struct part_key {
		uint32_t function; /* As in a path, so it may have the mark FOREIGN. */
		uint32_t callee; /* The same, or PART_SELF or PART_ALL. */
	} key;
	struct cost *costs; /* By run. */
	const struct path_cost *last; /* So that a recursion counts once. */
	struct change change; /* Set by parts__judge(). */
	/* These two are summed only within a part. */
	double depth; /* Its mean distance from the running code, in steps of a path. */
	double weight; /* The sum of its periods. */
};

/* Its difference as a multiple of that of @whole; 0 for NULL. */
static inline double part__share(const struct part *part, const struct part *whole)
{
	return part ? change__difference(&part->change) / change__difference(&whole->change) : 0;
}

static inline bool part__is_clear(const struct part *part)
{
	return part && change__is_clear(&part->change);
}

struct parts {
	const struct paths *paths;
	HASHMAP(struct part) all;
	struct arena arena;
};

/*
 * Sums the paths that are not explained yet, and of those only the ones that are @within a part,
 * unless that is NULL. Functions whose inclusive cost in a run is below @least have no parts.
 */
struct parts parts__sum(const struct paths *paths, const struct part_key *within, double least);
/* Gives each its change, with a verdict that allows for the number of parts. */
void parts__judge(struct parts *parts);
void parts__exit(struct parts *parts);

static inline const struct part *parts__find(const struct parts *parts, uint32_t function,
					     uint32_t callee)
{
	return hashmap__find(&parts->all, &((struct part_key){ function, callee }));
}

bool part_key__holds(const struct part_key *key, struct stack path);
/* The change of a part among all paths, explained or not. */
struct change paths__judge_part(const struct paths *paths, const struct part_key *key);
