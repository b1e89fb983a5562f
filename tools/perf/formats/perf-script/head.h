/* SPDX-License-Identifier: GPL-2.0 */
/* The first line of a sample: comm, pid/tid, [cpu], time:, period and event:, in that order. */
#pragma once

#include "formats/perf-script/syntax.h"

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
