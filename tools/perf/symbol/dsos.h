/* SPDX-License-Identifier: GPL-2.0 */
/* The files that all inputs share. Each is loaded once, and lasts as long as the dsos. */
#pragma once

#include "lib/error.h"
#include "symbol/elf/elf-image.h"

struct binary;
struct jit_map;
struct jitdump;
struct kallsyms;
struct symtab;
struct unpacked_section;

struct dsos; /* Any thread may use it. */

struct dsos *dsos__new(void);
void dsos__delete(struct dsos *dsos); /* Accepts NULL. Every dso must be deleted first. */
DEFINE_SCOPED(dsos)

/* The shared binary with the same files as @found. The first call for them takes over @found. */
int dsos__binary(struct dsos *dsos, struct binary *found, const struct binary **binary,
		 struct error *err);
/* The ranges in the .eh_frame of @code. They are read once for each file. */
const struct symtab *dsos__extents(struct dsos *dsos, const struct elf_image *code);
/* As elf_section__unpack(). */
const struct unpacked_section *dsos__section(struct dsos *dsos, const struct elf_image *image,
					     const struct elf_section *section, uint64_t room);
/* @path may be a pipe if @named_by_user. */
int dsos__kallsyms(struct dsos *dsos, const char *path, bool named_by_user,
		   const struct kallsyms **kallsyms, struct error *err);
int dsos__jit_map(struct dsos *dsos, const char *path, const struct jit_map **map,
		  struct error *err);
int dsos__jitdump(struct dsos *dsos, const char *path, const struct jitdump **dump,
		  struct error *err);
