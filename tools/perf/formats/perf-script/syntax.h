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

enum head_field {
	HEAD_COMM = 1 << 0,
	HEAD_PID = 1 << 1,
	HEAD_TID = 1 << 2,
	HEAD_CPU = 1 << 3,
	HEAD_TIME = 1 << 4,
	HEAD_PERIOD = 1 << 5,
	HEAD_EVENT = 1 << 6,
	/* With one of these, which end in a colon, a head is not mistaken for another line. */
	HEAD_ANCHORS = HEAD_TIME | HEAD_EVENT,
};

struct sample_head {
	unsigned int fields; /* enum head_field */
	struct substring comm, event;
	int32_t pid, tid, cpu; /* -1 if missing. A lone number is both the pid and the tid. */
	uint64_t time;
	long double period;
	bool is_padded; /* Its columns have just the widths that perf gives them. */
	const char *rest; /* What follows the last of those fields, with the blanks between. */
};

/* Any line has some reading as a head, if only as a comm. @indent blanks stood before it. */
struct sample_head sample_head__parse(const char *line, size_t indent);
/* Where the frame of a sample without a stack starts, or NULL. */
const char *sample_head__find_frame(const struct sample_head *head, bool has_trace);
/* Whether its line is a head even if no frame follows, unlike a title or a message of perf's. */
bool sample_head__is_certain(const struct sample_head *head);
/* Whether @line, which reads as @head, is part of what --header prints. A comm may start with #. */
bool is_header_line(const struct sample_head *head, const char *line);
/* For a line of --show-task-events and the like, what follows PERF_RECORD_. Else NULL. */
const char *sample_head__record(const struct sample_head *head);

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
