/* SPDX-License-Identifier: GPL-2.0 */
/*
 * jit-PID.dump, where a JIT compiler logs each function that it compiles or moves, with the time.
 * One address may hold many functions in turn, so each gets an offset of its own, as if they stood
 * one after another in a file. A dump that has grown keeps the offsets that it had.
 */
#pragma once

#include "lib/window.h"
#include "symbol/jit/jit-lines.h"

struct jit_function {
	uint64_t offset, size;
	const char *name;
	size_t first_line, nr_lines; /* In the dump's lines. */
};

/* From @time on, a function is at @address. */
struct jit_placement {
	uint64_t time, address;
	size_t function;
};

struct jit_placements {
	struct jit_placement *items;
	size_t len, capacity;
};

/* All zeros is an empty one. */
struct jitdump {
	VECTOR(struct jit_function) functions; /* By offset. */
	struct jit_placements placements; /* In the order of the file. */
	struct jit_lines lines;
	struct pool names;
	bool counts_cycles; /* Its times are the processor's counter, and not CLOCK_MONOTONIC. */
};

/* A last record that is cut short is left out, since a process that is killed leaves one. */
int jitdump__load(struct jitdump *dump, struct window *window, struct error *err);
void jitdump__exit(struct jitdump *dump);

/* These give NULL if there is none at @offset. */
const struct jit_function *jitdump__function(const struct jitdump *dump, uint64_t offset);
const struct jit_line *jitdump__line(const struct jitdump *dump, uint64_t offset);

/* The placements that share no address with other code, at time 0. The caller frees them. */
struct jit_placements jitdump__unambiguous(const struct jitdump *dump);
