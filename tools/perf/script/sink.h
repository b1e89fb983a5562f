/* SPDX-License-Identifier: GPL-2.0 */
/* What takes samples one by one, in the order of time: the printer, or a script. */
#pragma once

#include "profile/profile.h"
#include "session/header.h"
#include "session/sample.h"

#define UNKNOWN_PLACE "[unknown]"

/* One address of one object. The same place is the same struct for as long as the stream lasts. */
struct script_place {
	/* Counts the places from 1, for a sink's own tables. 0 if nothing is mapped. */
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

struct script_frame {
	uint64_t address; /* As recorded: for a caller, mostly the return address. */
	const struct script_place *place;
};

/* Valid during the call that it is passed to. */
struct script_sample {
	const struct sample *sample;
	const struct evsel *evsel;
	const struct perf_header *header;
	const char *event, *comm;
	struct tep_event *format; /* If it is a tracepoint, and sample->parts->raw fits this. */
	const struct script_frame *frames; /* Its own first, then its callers. */
	size_t nr_frames;
};

struct script_event {
	const char *path, *name;
	const struct evsel *evsel;
	const struct perf_header *header;
	/* If the input is no recording. Each of its stacks then comes as one sample. */
	const struct profile *profile;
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
