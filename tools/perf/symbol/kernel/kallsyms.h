/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's list of its symbols in one boot, as ADDRESS TYPE NAME [MODULE]. */
#pragma once

#include "lib/lines.h"
#include "lib/pool.h"
#include "symbol/kernel/anchors.h"
#include "symbol/symtab.h"

struct kallsyms_module {
	uint32_t key; /* Its name, with the brackets, in @module_names. */
	uint64_t address; /* Of the page where its code begins. */
	struct symtab symtab;
};

/* All zeros is an empty one. */
struct kallsyms {
	struct symtab kernel;
	struct kernel_anchors anchors;
	HASHMAP(struct kallsyms_module) modules;
	struct pool module_names;
	struct arena names;
};

int kallsyms__load(struct kallsyms *kallsyms, struct lines *lines, struct error *err);
/* NULL if the list lacks it. */
const struct kallsyms_module *kallsyms__module(const struct kallsyms *kallsyms, const char *name);
void kallsyms__exit(struct kallsyms *kallsyms);

/* The smallest page of any machine. Modules are loaded at a multiple of it. */
static inline uint64_t page_of(uint64_t address)
{
	return address & ~(uint64_t)4095;
}
