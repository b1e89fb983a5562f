/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The first pass over a profile: all but its samples. These can only be understood with the tables
 * of locations and strings, which other tools write after them.
 */
#pragma once

#include "formats/job.h"
#include "formats/pprof/words.h"
#include "lib/arena.h"

struct pprof_tables {
	Pprof__Profile *message; /* Without samples. */
	VECTOR(bool) is_negative; /* By column: whether any sample is. It may end early. */
	struct arena arena;
	uint64_t budget; /* The bytes that protobuf-c may still take from @arena. */
	bool is_over_budget;
};

/* @tables is all zeros. Call pprof_tables__exit() whatever this returns. */
int pprof_tables__read(struct pprof_tables *tables, const struct load_job *job, struct error *err);
void pprof_tables__exit(struct pprof_tables *tables);
