/* SPDX-License-Identifier: GPL-2.0 */
/* Where to find the names of code. */
#pragma once

#include "cli/args/input-args.h"
#include "symbol/dso.h"

struct symbol_args {
	struct symbol_opts common;
	struct strlist symbol_path;
	struct strlist symfs, kallsyms,
		vmlinux; /* None, or one for all, for each side or for each input. */
	struct strlist symfs_folders; /* Each of @symfs, without its layout. */
};

extern const struct option_group symbol_options;

int symbol_args__check(const struct symbol_args *args, const struct input_args *inputs,
		       struct error *err);
/* The options of input number @index, but for the symbol path. They borrow from @args. */
struct symbol_opts symbol_args__describe(const struct symbol_args *args,
					 const struct input_args *inputs, size_t index);
void symbol_args__exit(struct symbol_args *args);
