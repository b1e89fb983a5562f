/* SPDX-License-Identifier: GPL-2.0 */
/* What is known of an annotated function, whatever the view. Private to this folder. */
#pragma once

#include "annotate/annotation.h"

#define NO_ROW UINT32_MAX

/* A binary that has the function. Its strings are the profile's. */
struct origin {
	const struct profile_names *names; /* Of the first run to have it. */
	const struct profile_dso *dso;
	unsigned int side;
	bool is_disassembled; /* Else only its sampled instructions are known. */
	uint64_t built; /* When, in nanoseconds, or 0. A source file that is newer has changed. */
};

/*
 * The source location of an instruction at one depth of inlining. Its strings are in the body's
 * pool, and "" if unknown.
 */
struct inline_location {
	const char *function; /* "" for the annotated one. */
	const char *file;
	uint32_t line;
	uint32_t first_line; /* Of the function, if it is defined in that file; else 0. */
	bool is_stray; /* It is in that file, but above the function, so @first_line is 0. */
};

struct instruction {
	uint32_t origin;
	const char *part; /* The symbol that it is in: f, f.cold. */
	uint64_t address;
	const char *text;
	struct cost cost;
	size_t target; /* The instruction that it jumps to, or NO_TARGET. */
	const char *callee;
	struct annotate_target call;
	const struct inline_location *locations; /* The annotated function's first. At least one. */
	uint32_t nr_locations;
	uint32_t row; /* The row of its innermost location. */
};

/* A source line's parent is its file's heading, and a heading's parent is the inlined call. */
struct body_row {
	struct annotation_line line;
	uint32_t parent; /* An earlier row, or NO_ROW. */
};

struct body {
	VECTOR(struct origin) origins;
	VECTOR(struct instruction) instructions; /* By side, and then part by part. */
	VECTOR(struct body_row) rows; /* In the order in which they are read. */
	struct pool strings;
	struct arena arena;
};

/* Equal texts get equal addresses. Accepts NULL, as "". */
static inline const char *body__keep(struct body *body, const char *text)
{
	return pool__string(&body->strings, pool__add_string(&body->strings, text ?: ""));
}

static inline unsigned int body__side_of(const struct body *body,
					 const struct instruction *instruction)
{
	return body->origins.items[instruction->origin].side;
}
