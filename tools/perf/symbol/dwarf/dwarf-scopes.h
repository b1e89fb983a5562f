/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The functions of one unit, inlined or not, and the namespaces and types around them. libdw walks
 * the unit anew for every such question; this walks it once.
 */
#pragma once

#include <elfutils/libdw.h>

#include "lib/vector.h"

struct dwarf_scope {
	Dwarf_Die die;
	uint32_t parent; /* Its position plus one; 0 at the top. */
	uint32_t note; /* For the owner of the index; 0 at first. */
};

struct scope_range {
	uint64_t start, end;
	uint32_t scope;
	uint32_t outer; /* The position, plus one, of the range that was open at @start. */
};

/* All zeros is empty. */
struct scopes {
	VECTOR(struct dwarf_scope) all; /* In the order of the file. */
	VECTOR(struct scope_range) ranges; /* By start, the outer ones first. */
};

/* Returns NULL, or how the unit is corrupt. */
const char *scopes__load(struct scopes *scopes, Dwarf_Die *unit);
void scopes__exit(struct scopes *scopes);

/* The innermost function at @address. These three return NULL if there is none. */
struct dwarf_scope *scopes__at(const struct scopes *scopes, uint64_t address);
struct dwarf_scope *scopes__of(const struct scopes *scopes, const Dwarf_Die *die);

static inline struct dwarf_scope *scopes__parent(const struct scopes *scopes,
						 const struct dwarf_scope *scope)
{
	return scope->parent ? &scopes->all.items[scope->parent - 1] : NULL;
}

/* Linkers leave the code that they dropped at address 0, or at the very end. */
static inline bool is_linked_range(uint64_t start, uint64_t end)
{
	return start && start < end;
}
