/* SPDX-License-Identifier: GPL-2.0 */
/* Telling apart the functions that have one name and signature in one dso. */
#pragma once

#include "lib/pool.h"

/* A function of one input. Text is an id in the pool of strings, and 0 where it is not known. */
struct namesake {
	uint32_t family; /* The same for all of one name in one dso. */
	uint32_t input, function;
	/* Its input; for a script, its side, since any one run may lack a sample of a function. */
	uint32_t version;
	uint32_t raw, file, mark;
	uint32_t line; /* Only for those that script_positions__align() pairs. */
	uint32_t column; /* In its script. Unlike the line, it outlasts most edits. */
	uint32_t binary; /* Its dso's index in the input. */
	uint64_t start;
	bool is_part; /* A clone, or an inlined copy: it belongs with its origin. */
	bool is_anonymous;
	bool is_fixed; /* No other copy of it, under the same raw name, can be in its binary. */
	bool has_rival; /* Its binary has another function of that name, sampled or not. */

	/* Out: the text that tells it from its namesakes, such as its file. 0 if none is needed. */
	uint32_t place;
};

/* For one that has a line, a text such as app.js:12:15. */
uint32_t namesake__position(const struct namesake *member, struct pool *strings);
/* Fills each one's place, and leaves them in another order. */
void namesakes__place(struct namesake *all, size_t count, struct pool *strings);
