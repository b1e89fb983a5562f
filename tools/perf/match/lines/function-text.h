/* SPDX-License-Identifier: GPL-2.0 */
/* Pairs the lines of two versions of one function, for -s srcline and annotate alike. */
#pragma once

#include "match/lines/align.h"
#include "match/lines/source-texts.h"
#include "profile/profile.h"

struct code_line {
	uint32_t number;
	uint64_t samples;
};

/* The lines that one function has in one file, in one build. */
struct function_text {
	const struct profile *profile;
	const struct profile_dso *dso;
	uint32_t first_line; /* Where it is defined; 0 if that is unknown or in another file. */
	VECTOR(struct code_line) lines; /* Some that have code: in order, and at least one. */
	uint64_t shape; /* The sum of line_shape() over all that have code; 0 if unknown. */

	/* From function_text__locate(). */
	const struct source_text *text; /* NULL if the file cannot be read. */
	bool is_stale; /* The file is not known to be what was compiled. */
	uint32_t first, last;
};

/* @offset counts from the function's first line. */
static inline uint64_t line_shape(uint32_t offset)
{
	uint64_t mixed = (offset + 1ULL) * 0x9e3779b97f4a7c15;

	return (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9;
}

/* Lines must come in order. One that comes again adds its samples. */
void function_text__add_line(struct function_text *function, uint32_t number, uint64_t samples);
/* Adds the lines of another run of the same build. */
void function_text__merge(struct function_text *function, const struct function_text *other);
/* Finds the function in @file. That is stale if it is newer than @built, unless that is 0. */
void function_text__locate(struct function_text *function, const struct source_text *file,
			   uint64_t built);

bool function_texts__are_of_one_build(const struct function_text *a, const struct function_text *b);
bool function_texts__share_file(const struct function_text *a, const struct function_text *b);

/*
 * Both return, for each line of @new from `first` to `last`, the number of its partner in @old or
 * 0; the caller frees the array. They return NULL if they cannot tell.
 *
 * The first needs the source of both builds, and marks @old as stale if it finds it to be. The
 * second shifts all lines alike, if their shapes or else their samples show that this is safe.
 */
uint32_t *function_texts__pair_by_text(struct function_text *old, const struct function_text *new);
uint32_t *function_texts__pair_by_offset(const struct function_text *old,
					 const struct function_text *new);
