/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The lines that `perf script` prints. A sample starts with a head, and any field may be missing:
 *
 *	my app 41/42 [003] 17.250000:     250000 cpu-clock:u:
 *		    121a inner+0x2a (inlined)
 *	  parse.c:4
 *		    121a parse+0x2a (/usr/bin/my app)
 *
 * Without a stack, the one frame is at the end of the head. Where the words alone leave a number's
 * meaning open, the width of its column tells.
 */
#pragma once

#include "lib/lines.h"

/* A part of a line. */
struct substring {
	const char *text;
	size_t len;
};

static inline bool substring__is(struct substring part, const char *text)
{
	return part.len == strlen(text) && !memcmp(part.text, text, part.len);
}

/* A copy to free, in which the \xNN that `perfdelta script` writes are bytes again. */
char *substring__unescape(struct substring part);

struct frame_text {
	uint64_t address, symbol_offset;
	struct substring symbol; /* Empty if it is unknown. */
	struct substring dso; /* Empty if it is not given. */
	bool has_symbol_field, has_offset, is_inlined;
};

/* Whether the line that @lines has just returned is laid out as a frame of a stack. */
bool is_stack_line(const struct lines *lines, const char *line);
bool starts_with_address(const char *line);
struct frame_text frame_text__parse(const char *line);

struct srcline_text {
	struct substring file; /* Empty if it is unknown. */
	uint32_t line;
	bool is_inlined;
};

/* Whether @line is what -F +srcline prints below a frame. */
bool srcline_text__parse(struct srcline_text *srcline, const char *line);
/* Whether @line holds only fields that we have no use for, such as registers or instructions. */
bool is_unused_field(const char *line);
