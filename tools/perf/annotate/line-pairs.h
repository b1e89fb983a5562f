/* SPDX-License-Identifier: GPL-2.0 */
/* Pairs the source lines of a function's old and new versions. */
#pragma once

#include "annotate/body.h"
#include "match/lines/function-text.h"

/* The lines that one function has in one file. */
struct source_fragment {
	const struct origin *origin; /* NULL if this side does not have it. */
	const struct inline_location *location; /* Any location in the fragment. */
	struct function_text function; /* The caller fills its lines. */
};

struct line_pair {
	uint32_t numbers[MAX_ANNOTATED_SIDES]; /* 0 where a side has none. */
	enum line_edit edit;
	const char *text; /* As in the file; NULL if the file cannot be read. */
};

struct line_pairs {
	struct line_pair *items;
	size_t len, capacity;
};

/*
 * Adds each line that has code to @pairs, once, and those between them that have a text.
 * Notes what is missing or doubtful.
 */
void source_fragments__pair(struct source_fragment fragments[MAX_ANNOTATED_SIDES],
			    struct source_texts *texts, struct annotation *annotation,
			    struct line_pairs *pairs);
