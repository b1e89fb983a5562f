/* SPDX-License-Identifier: GPL-2.0 */
/* What takes samples one by one, in the order of time: the printer, or a script. */
#pragma once

#include "session/header.h"
#include "session/sample.h"

/* One address of one object. The same place is the same struct for as long as the stream lasts. */
struct script_place {
	const char *dso; /* Its path. */
	const char *symbol; /* Demangled. NULL if it has none. */
	uint64_t offset; /* In the object; for the kernel, and where nothing is mapped, the address.
			  */
	uint64_t symbol_offset; /* From the start of the symbol. */
	uint32_t number; /* Counts the places from 1, for a sink's own tables. 0 if nothing is
			    mapped. */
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

struct script_sink {
	unsigned int needs; /* NEED_SYMBOL, NEED_STACK and NEED_FIELDS. */
	/* A failure ends the stream. */
	int (*sample)(void *context, const struct script_sample *sample, struct error *err);
	void *context;
};
