/* SPDX-License-Identifier: GPL-2.0 */
/* -F: which fields are printed for which events. */
#pragma once

#include "script/sink.h"

enum field {
	FIELD_COMM = 1 << 0,
	FIELD_PID = 1 << 1,
	FIELD_TID = 1 << 2,
	FIELD_CPU = 1 << 3,
	FIELD_TIME = 1 << 4,
	FIELD_PERIOD = 1 << 5,
	FIELD_EVENT = 1 << 6,
	FIELD_TRACE = 1 << 7,
	FIELD_ADDR = 1 << 8,
	FIELD_IP = 1 << 9,
	FIELD_SYM = 1 << 10,
	FIELD_SYMOFF = 1 << 11,
	FIELD_DSO = 1 << 12,
	FIELD_SRCLINE = 1 << 13,
	FIELD_BRSTACK = 1 << 14,
};

#define FRAME_FIELDS (FIELD_IP | FIELD_SYM | FIELD_SYMOFF | FIELD_DSO)

/* All zeros is perf's choice for each event. */
struct field_opts {
	struct field_choice {
		unsigned int added, removed;
		bool replaces_default;
	} by_type[PERF_TYPE_MAX];
};

void fields__list(struct strlist *names);
/* Takes comm,time,ip, or +pid,-period to change the default, either with a TYPE: before it. */
int field_opts__parse(struct field_opts *opts, const char *text, struct error *err);
/* Those that some event may get. */
unsigned int field_opts__possible(const struct field_opts *opts);
/* Fails if the user asked for one that @event lacks. */
int field_opts__choose(const struct field_opts *opts, const struct script_event *event,
		       bool shows_stack, unsigned int *fields, struct error *err);
