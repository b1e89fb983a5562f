/* SPDX-License-Identifier: GPL-2.0 */
/* From addresses to source lines and inlined functions. A unit is read when first asked about. */
#pragma once

#include "symbol/elf/elf-image.h"

/* One thread at a time. The strings that it hands out last as long as it does. */
struct source;

struct source_opts {
	struct dsos *dsos;
	const char *symfs;
	bool no_lines; /* Leave out every file and line, which is most of the work. */
};

/* Equal strings have equal addresses. What is not known is NULL or 0. */
struct source_function {
	const char *name; /* Only if it is inlined here; raw, as its symbol would be. */
	const char *alias; /* Otherwise, in C++: its unmangled name, were it inlined. */
	const char *unit; /* As in struct symbol. */
	const char *file;
	uint64_t first_line;
};

struct dwarf_location {
	struct source_function function;
	const char *file;
	uint64_t line;
};

/* The innermost inlined function first, and last the one that has the symbol. */
struct source_chain {
	struct dwarf_location *items;
	size_t len, capacity;
};

/* Takes over @image. Errors read "CAUSE; REMEDY". */
struct source *source__new(struct elf_image *image, const struct source_opts *opts,
			   struct error *err);
void source__delete(struct source *source); /* Accepts NULL. */
DEFINE_SCOPED(source)

/* Does ahead of time the slow part of a source__find() for @address. */
void source__read_unit(struct source *source, uint64_t address);
/*
 * Replaces what @chain holds. Returns NULL, or why it is empty or lacks its functions, as
 * "CAUSE; REMEDY".
 */
const char *source__find(struct source *source, uint64_t address, struct source_chain *chain);
/*
 * Appends the chain of each row in the line table of the unit that holds @address, unless that
 * unit was listed before.
 */
void source__list_unit(struct source *source, uint64_t address, struct source_chain *locations);
