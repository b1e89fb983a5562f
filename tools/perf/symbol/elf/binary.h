/* SPDX-License-Identifier: GPL-2.0 */
/* A program or library: the file that was mapped, its separate debug file, and their symbols. */
#pragma once

#include "lib/arena.h"
#include "symbol/elf/elf-image.h"
#include "symbol/kernel/anchors.h"
#include "symbol/symtab.h"

/* All zeros is an empty one. Addresses are the linker's. */
struct binary {
	struct elf_image *image;
	struct elf_image *debug; /* NULL if there is none, or no need of one. */
	struct symtab functions, plt;
	VECTOR(const char *) units; /* Source files; an entry's unit counts them from 1. */
	struct arena plt_names;
	struct kernel_anchors anchors;
	char *fault; /* Why its symbols are not to be used, or NULL. */
};

/* Reads the symbols of @binary's images, and closes their files. */
void binary__load(struct binary *binary);
const struct symtab_entry *binary__find(const struct binary *binary, uint64_t address);
/* The other names of the function at @address, one a line, for the caller to free; or NULL. */
char *binary__other_names(const struct binary *binary, uint64_t address);
void binary__exit(struct binary *binary);
