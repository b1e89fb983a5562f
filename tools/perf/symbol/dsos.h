/* SPDX-License-Identifier: GPL-2.0 */
/* The files that all inputs share. Each is loaded once, and lasts as long as the dsos. */
#pragma once

#include "symbol/dso.h"
#include "symbol/dwarf/unpack-section.h"
#include "symbol/elf/binary.h"
#include "symbol/jit/jit-map.h"
#include "symbol/kernel/kallsyms.h"

/* The loaded binary with the same files as @found, which is emptied if it is the first. */
int dsos__binary(struct dsos *dsos, struct binary *found, const struct binary **binary,
		 struct error *err);
/* The ranges in the .eh_frame of @code, which is read only if it is the first. */
const struct symtab *dsos__extents(struct dsos *dsos, const struct elf_image *code);
/* As elf_section__unpack(). */
const struct unpacked_section *dsos__section(struct dsos *dsos, const struct elf_image *image,
					     const struct elf_section *section, uint64_t room);
/* @path may be a pipe if @named_by_user. */
int dsos__kallsyms(struct dsos *dsos, const char *path, bool named_by_user,
		   const struct kallsyms **kallsyms, struct error *err);
int dsos__jit_map(struct dsos *dsos, const char *path, const struct jit_map **map,
		  struct error *err);
