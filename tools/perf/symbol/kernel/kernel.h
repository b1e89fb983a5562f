/* SPDX-License-Identifier: GPL-2.0 */
/* Which list of kernel symbols fits a recording, and how far its addresses have moved. */
#pragma once

#include "machine/object.h"
#include "session/env.h"
#include "symbol/dsos.h"
#include "symbol/elf/binary.h"
#include "symbol/find/symbol-opts.h"
#include "symbol/kernel/kallsyms-copy.h"

/* One of @copy, @symtab and @binary is set. */
struct kernel_symbols {
	struct kallsyms_copy *copy; /* For the caller to delete. */
	const struct symtab *symtab; /* Lives as long as the dsos. */
	const struct binary *binary; /* vmlinux or a .ko file. Lives as long as the dsos. */
	uint64_t bias; /* Add it to an offset into the object to get a listed address. */
};

/* @object is the kernel or a module. -EPERM means that the addresses are hidden from this user. */
int kernel_symbols__find(struct kernel_symbols *symbols, struct dsos *dsos,
			 const struct object *object, const struct perf_env *env,
			 const struct symbol_opts *opts, struct error *err);
