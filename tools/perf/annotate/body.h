/* SPDX-License-Identifier: GPL-2.0 */
/* What is known of an annotated function, whatever the view. Private to this folder. */
#pragma once

#include "annotate/annotate.h"

#define NO_ROW UINT32_MAX

/* A binary that has the function. Its strings are the profile's. */
struct origin {
	const struct profile_names *names; /* Of the first run to have it. */
	const struct profile_dso *dso;
	unsigned int side;
	uint64_t built; /* In nanoseconds, or 0 if unknown. None of its source is later. */
};

/* One step of the way to an instruction. Its strings are in the body's pool, "" if unknown. */
struct line_place {
	const char *function; /* "" for the annotated one. */
	const char *file;
	uint32_t line;
	uint32_t first_line; /* Of the function, if it is defined in that file; else 0. */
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
	const struct line_place *places; /* The annotated function's first. At least one. */
	uint32_t nr_places;
	uint32_t row; /* That of its last place. */
};

/* Source lines hang from the heading of their file, and that from the call that was inlined. */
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

/* Adds a note, unless it is there already. */
PRINTF_LIKE(2, 3) void annotation__note(struct annotation *annotation, const char *format, ...);
