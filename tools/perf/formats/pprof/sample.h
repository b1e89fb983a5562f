/* SPDX-License-Identifier: GPL-2.0 */
/* The message Sample of pprof.proto, to and from its bytes. */
#pragma once

#include "formats/pprof/wire.h"
#include "lib/gunzip.h"
#include "lib/vector.h"

struct numbers {
	uint64_t *items;
	size_t len, capacity;
};

/* All zeros is an empty one. Use it for one sample after another, and it allocates only once. */
struct pprof_sample {
	struct numbers location_ids;
	struct numbers values; /* Those above INT64_MAX are negative. */
	/* Borrowed, and still encoded: the fields from its first label to its last. */
	struct cursor labels;
	uint32_t thread;
	uint64_t count, recorded_period;
	double squares;
};

struct pprof_label {
	int64_t key, text, number;
};

void pprof_sample__exit(struct pprof_sample *sample);
/*
 * Returns false if @bytes are damaged. A list of numbers ends once it is past MAX_STACK_DEPTH.
 * Without @wants_callers, the locations after the first may be left out.
 */
bool pprof_sample__decode(struct pprof_sample *sample, struct cursor bytes, bool wants_callers);
/* Takes the next from a copy of a sample's labels. Damage shows as an overrun of @labels. */
bool pprof_label__next(struct pprof_label *label, struct cursor *labels);
/* Replaces the contents of @out. The thread is written only as a field in sample->labels. */
void pprof_sample__encode(const struct pprof_sample *sample, struct bytes *out);
