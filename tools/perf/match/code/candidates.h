/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the baseline's function for one that its name does not identify. */
#pragma once

#include "match/code/fingerprinter.h"

/* A function of one side, with its clones and in all its runs. */
struct candidate {
	struct candidate_key {
		uint64_t start; /* Only for a function without a name. */
		uint32_t dso, name, side; /* The first two are name ids. */
		uint32_t build; /* Only without a name: a hash of its build-id. */
	} key;
	const struct profile *profile;
	const struct function *function; /* Its largest part. */
	uint32_t stem; /* If its name has a counter: an id that it shares with its siblings. */
	bool is_stamped;

	struct function_code code; /* These two are read when they are needed. */
	struct function_kin kin;
	struct candidate *partner; /* For the baseline: on the side at hand. */
	unsigned int reason; /* Why, as a bit of enum reason. 0 if by name. */
};

struct candidates {
	struct candidate **items;
	size_t len, capacity;
};

/* @all are the baseline's and one other side's that have no partner yet. This reorders them. */
void candidates__pair(struct candidates *all, struct fingerprinter *fingerprinter);
