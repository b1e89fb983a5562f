/* SPDX-License-Identifier: GPL-2.0 */
/*
 * From the lines of a stack to a profile's frames. A line is parsed only when it is first seen.
 * The lines of inlined functions share one frame with the function that holds them.
 */
#pragma once

#include "formats/perf-script/syntax.h"
#include "profile/builder.h"

struct frame_line {
	uint64_t address;
	uint64_t start; /* Of its function. The address itself, without -F +symoff. */
	uint32_t name, dso; /* 0 if they are unknown. */
	uint32_t site; /* That of this line alone, once it has had one. */
	bool is_inlined, names_dso;
};

/* A frame's line and the source line below it, as ids in `texts` and in `srclines`. */
struct stack_item {
	uint32_t line, srcline;
};

struct text_frames {
	struct builder *builder;
	struct pool texts, srclines;
	VECTOR(struct frame_line) lines; /* For each of the texts, from id 1. */
	/* Arrays of stack_item, the innermost first. The one with id N becomes frame N - 1. */
	struct pool sites;
	HASHMAP(struct { uint32_t key; }) dsos; /* By path, in step with the profile's. */
	VECTOR(struct stack_item) stack; /* Of the sample that is being read. */
	bool has_symbols; /* Some line has that field, if only to say [unknown]. */
};

void text_frames__init(struct text_frames *frames, struct builder *builder);
void text_frames__exit(struct text_frames *frames);

/* The id of a frame's line, or 0 if it has not been added. */
static inline uint32_t text_frames__find(const struct text_frames *frames, const char *line)
{
	return pool__find(&frames->texts, line, strlen(line));
}

uint32_t text_frames__add(struct text_frames *frames, const char *line);
/* Empties frames->stack into the builder's. A sample without frames gets an unknown one. */
void text_frames__take_stack(struct text_frames *frames);
/* Fills the profile's frames, which its samples already refer to, and says what they lack. */
void text_frames__finish(struct text_frames *frames, unsigned int needs);

static inline struct frame_line *text_frames__line(const struct text_frames *frames, uint32_t id)
{
	return &frames->lines.items[id - 1];
}

/* The line of the outermost function of a frame, which holds any others. */
static inline struct frame_line *text_frames__holder(const struct text_frames *frames,
						     uint32_t frame)
{
	const struct stack_item *items = pool__data(&frames->sites, frame + 1);
	size_t count = pool__size(&frames->sites, frame + 1) / sizeof(*items);

	return text_frames__line(frames, items[count - 1].line);
}
