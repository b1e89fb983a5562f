/* SPDX-License-Identifier: GPL-2.0 */
/* Names by address. Add them in any order and finish the table; then any thread may search it. */
#pragma once

#include "lib/vector.h"

enum symbol_binding { BINDING_WEAK, BINDING_LOCAL, BINDING_GLOBAL }; /* The least wanted first. */

struct symtab_entry {
	uint64_t start;
	const char *name; /* Borrowed. */
	uint32_t size;
	uint32_t unit; /* For the owner of the table to interpret. */
	uint32_t rank; /* Where symbols overlap, the higher rank wins, and then the later start. */
	uint8_t binding;
	bool is_label; /* It reaches to the next symbol, and @size is only a limit. */
};

struct symtab_range {
	uint64_t start;
	const struct symtab_entry *entry;
};

/* All zeros is an empty table. */
struct symtab {
	VECTOR(struct symtab_entry) entries;
	VECTOR(struct symtab_entry) aliases; /* The names that lost to an entry's, by address. */
	VECTOR(struct symtab_range) ranges; /* Each with the symbol that wins there. */
};

static inline void symtab__add(struct symtab *symtab, struct symtab_entry entry, uint64_t size)
{
	entry.size = min(min(size, UINT64_MAX - entry.start), (uint64_t)UINT32_MAX);
	if (entry.size)
		vector__push(&symtab->entries, entry);
}

/* Of several names for one address and rank, the entry has the one that perf would choose. */
void symtab__finish(struct symtab *symtab);
/* NULL if no symbol covers @address. */
const struct symtab_entry *symtab__find(const struct symtab *symtab, uint64_t address);
void symtab__exit(struct symtab *symtab);
