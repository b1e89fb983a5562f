/* SPDX-License-Identifier: GPL-2.0 */
/* --stream: the runs of branches that most often led up to a sample, paired across the sides. */
#pragma once

#include "match/lines/code-position.h"
#include "profile/branches.h"
#include "table/result.h"

struct branch_stream {
	uint32_t key; /* An id in `paths`. */
	struct timing *sides;
	bool hot; /* It is among the hottest of some side. */
};

struct streams {
	struct pool paths;
	HASHMAP(struct branch_stream)
	all; /* Once they are ranked, only the hot ones, in their order. */
	uint64_t *hits; /* By side: what 100% is. */
};

/* Sums the streams of an input. @tables has, for each of its events, a table or NO_PARTNER. */
void result__add_streams(struct result *result, size_t input, const uint32_t *tables);
/* Leaves @table with its hot streams, and no rows. */
void table__rank_streams(struct table *table, struct result *result);
void streams__delete(struct streams *streams); /* Accepts NULL. */

/* A stream has a step for the target and the source of each branch, the latest first. */
size_t streams__nr_steps(const struct streams *streams, const struct branch_stream *stream);
/* Such as "main div.c:40", or "main+0x1c" without a line. The caller frees it. */
char *streams__describe_step(const struct streams *streams, const struct branch_stream *stream,
			     size_t index, const struct names *names);
double streams__percent(const struct streams *streams, const struct branch_stream *stream,
			size_t side);
