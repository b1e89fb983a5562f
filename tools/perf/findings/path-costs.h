/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One event's stacks on two sides, reduced to the program's own functions. The stack
 * main > write_log > snprintf > vfprintf becomes the path snprintf, write_log, main.
 */
#pragma once

#include "findings/finding.h"

/*
 * Marks the first function of a path if that is not the program's own: the one that the program
 * called, or the one that was running if the stack has no function of the program's.
 */
#define FOREIGN 0x80000000

struct path_cost {
	struct path_cost_key {
		uint32_t path; /* An id in `functions`. */
		uint32_t run; /* In the contrast. */
	} key;
	struct cost cost;
	bool is_explained; /* It is part of a finding already. */
};

struct paths {
	const struct result *result;
	const struct table *table;
	const struct contrast *contrast;
	struct pool functions; /* Arrays of name ids, the innermost first. */
	HASHMAP(struct path_cost) costs;
	uint32_t *dsos; /* By name id: the name of a dso that has that function. */
};

static inline struct stack paths__get(const struct paths *paths, const struct path_cost *cost)
{
	return (struct stack){ pool__data(&paths->functions, cost->key.path),
			       .len = pool__size(&paths->functions, cost->key.path) /
				      sizeof(uint32_t) };
}
