/* SPDX-License-Identifier: GPL-2.0 */
/* From an object that a recording mentions to the names of its code. */
#pragma once

#include "lib/error.h"
#include "machine/object.h"
#include "session/env.h"
#include "symbol/dsos.h"
#include "symbol/elf/elf-image.h"
#include "symbol/find/symbol-opts.h"

struct symbol {
	const char *name; /* Raw, so still mangled. Lives as long as the dso. */
	const char *unit; /* The source file of a local symbol, if the table tells; else NULL. */
	uint64_t start, size; /* As offsets into the object. */
};

/* Fails if the user named a file or folder that cannot be read. */
int symbol_opts__check(const struct symbol_opts *opts, struct error *err);

/* One input's view of an object. One thread at a time. */
struct dso;

/*
 * Finds the files that hold @object's symbols; those that another input has loaded are shared.
 * Never fails: where nothing is found, the dso has no symbols. Borrows all its arguments.
 */
struct dso *dso__new(struct dsos *dsos, const struct object *object, const struct perf_env *env,
		     const struct symbol_opts *opts);
void dso__delete(struct dso *dso); /* Accepts NULL. */
DEFINE_SCOPED(dso)

/* False if nothing covers @offset. The name is "" where only the function's extent is known. */
bool dso__find_symbol(struct dso *dso, uint64_t offset, struct symbol *symbol);
/* For JIT code: whether its map has an entry for any address from @start up to @end. */
bool dso__lists_code_in(const struct dso *dso, uint64_t start, uint64_t end);
/* After the lookups: why names are missing, as "CAUSE; REMEDY". NULL if none is worth a warning. */
const char *dso__problem(const struct dso *dso);

/* NULL unless its names come from a jitdump. */
const struct jitdump *dso__jitdump(const struct dso *dso);
/* NULL unless its names come from an ELF file. */
const struct binary *dso__binary(const struct dso *dso);
/* The address that the linker gave to the byte at @offset. False if no ELF file tells. */
bool dso__address(const struct dso *dso, uint64_t offset, uint64_t *address);

/*
 * These open a trusted file anew, for the caller alone to use and delete: the one that was mapped,
 * and the one that has its .debug_info. NULL if there is none, and for a module's DWARF.
 */
struct elf_image *dso__open_code(struct dso *dso);
struct elf_image *dso__open_dwarf(struct dso *dso);
