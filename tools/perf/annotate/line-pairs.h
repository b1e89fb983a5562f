/* SPDX-License-Identifier: GPL-2.0 */
/* The lines that one function has in one file, and which of them are the same on both sides. */
#pragma once

#include "annotate/body.h"
#include "annotate/texts.h"

struct passage {
	const struct origin *origin; /* NULL if this side does not have it. */
	const struct line_place *place; /* Any one in it. */
	VECTOR(uint32_t) numbers; /* The lines that have code, in order. */
};

struct line_pair {
	uint32_t numbers[MAX_ANNOTATED_SIDES]; /* 0 where a side has none. */
	enum line_edit edit;
	const char *text; /* As in the file; NULL if that is not to be had. */
};

struct line_pairs {
	struct line_pair *items;
	size_t len, capacity;
};

/*
 * Adds each line that has code to @pairs, once, and those between them that have a text.
 * Notes what is missing or doubtful.
 */
void passages__pair(const struct passage passages[MAX_ANNOTATED_SIDES], struct source_texts *texts,
		    struct annotation *annotation, struct line_pairs *pairs);
