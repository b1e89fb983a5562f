/* SPDX-License-Identifier: GPL-2.0 */
/* One file's call frame information (CFI), turned into rules. */
#pragma once

#include "lib/arena.h"
#include "symbol/dso.h"
#include "unwind/arch.h"
#include "unwind/expression.h"

/* What rules refer to by number. All zeros is empty. */
struct expressions {
	VECTOR(struct expression) list;
	struct arena ops;
};

/* Where the files of a recording are looked for. */
struct binary_finder {
	struct dsos *dsos;
	const struct perf_env *env;
	const struct symbol_opts *opts;
};

struct cfi;

/* Never fails, and keeps no file open. Copies @object, and borrows what @finder points to. */
struct cfi *cfi__new(const struct object *object, const struct binary_finder *finder);
void cfi__delete(struct cfi *cfi); /* Accepts NULL. */

/* This is slow, so the caller should cache the rule. */
void cfi__rule(struct cfi *cfi, const struct arch *arch, uint64_t offset,
	       struct expressions *expressions, struct unwind_rule *rule);
/* Why its rules are RULE_NO_BINARY, as "CAUSE; REMEDY". */
const char *cfi__problem(const struct cfi *cfi);
/*
 * Whether the frame pointer is known not to point at the frame of the code at @offset. This reads
 * only .eh_frame: Go keeps frame pointers, but its .debug_frame does not say so.
 */
bool cfi__lacks_frame(struct cfi *cfi, const struct arch *arch, uint64_t offset);
