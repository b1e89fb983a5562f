/* SPDX-License-Identifier: GPL-2.0 */
/* What takes samples one by one, in the order of time: the printer, or a script. */
#pragma once

#include "profile/profile.h"
#include "session/sample.h"

#define UNKNOWN_NAME "[unknown]"

/* A frame with its names. Each frame has one of these, which lasts as long as the input is read. */
struct named_frame {
	/* Counts the frames from 1, for a sink's own tables. 0 if nothing is mapped. */
	uint32_t number;
	uint32_t line;
	const char *file; /* With NEED_LINE, where it is known. */
	const char *dso, *dso_name; /* Its path, and what a table calls it. */
	const char *symbol; /* Demangled. NULL if it has none. */
	struct symbol raw; /* Its name is NULL if not even the function's extent is known. */
	/* In the object; for the kernel, and where nothing is mapped, the address. */
	uint64_t offset;
	uint64_t symbol_offset; /* From the start of the symbol. */
};

struct stack_entry {
	uint64_t address; /* As recorded: for a caller, mostly the return address. */
	const struct named_frame *frame;
};

struct script_event {
	const char *path, *name;
	uint32_t index;
	struct event_attr
		attr; /* An event of a stored profile has only its type and sample_type. */
	bool is_dummy;
	/* Set if the input is no recording. Each of its stacks then comes as one sample. */
	const struct profile *profile;
};

/* Valid during the call that it is passed to. */
struct script_sample {
	const struct sample *sample;
	const struct script_event *event;
	const char *comm;
	struct tep_handle *tracing; /* The formats of all tracepoints; NULL if there are none. */
	struct tep_event *format; /* If it is a tracepoint, and sample->parts->raw fits this. */
	const struct stack_entry *frames; /* Its own first, then its callers. */
	size_t nr_frames;
};

/* A failure ends the stream. Only `sample` must be set. */
struct script_sink {
	unsigned int needs; /* NEED_SYMBOL, NEED_LINE, NEED_STACK and NEED_FIELDS. */
	uint64_t parts; /* Any others of sample->parts, as PERF_SAMPLE_* bits. */
	/* Called once for each event whose samples may follow. */
	int (*event)(void *context, const struct script_event *event, struct error *err);
	/* Called when the next sample may be long in coming. */
	void (*pause)(void *context);
	int (*sample)(void *context, const struct script_sample *sample, struct error *err);
	void *context;
};
