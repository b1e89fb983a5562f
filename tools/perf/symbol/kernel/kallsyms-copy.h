/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The copy of /proc/kallsyms in perf's build-id cache. Reading all of its megabytes would take as
 * long as reading a million samples. But the kernel prints its own symbols in order of address, and
 * before those of modules, so we bisect the file and read only the pieces that samples fall in.
 */
#pragma once

#include "symbol/symtab.h"

struct kallsyms_copy; /* One thread at a time. */

/* NULL if it cannot be opened. */
struct kallsyms_copy *kallsyms_copy__open(const char *path);
void kallsyms_copy__delete(struct kallsyms_copy *copy); /* Accepts NULL. */
DEFINE_SCOPED(kallsyms_copy)

/* 0 if the list lacks it. */
uint64_t kallsyms_copy__anchor(struct kallsyms_copy *copy, const char *name);
/* Finds the kernel's own symbols only. The result lives as long as @copy. */
const struct symtab_entry *kallsyms_copy__find(struct kallsyms_copy *copy, uint64_t address);
