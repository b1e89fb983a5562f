/* SPDX-License-Identifier: GPL-2.0 */
/* What the name of a symbol says about its function. */
#pragma once

#include <stdbool.h>

enum demangle_style {
	DEMANGLE_SHORT, /* ns::mix, as perf prints it */
	DEMANGLE_FULL, /* ns::mix(int) const */
};

/*
 * The readable form of a C++, Rust, D or OCaml name, for the caller to free. NULL for any other
 * name, and for one that would be longer than MAX_NAME_LENGTH.
 */
char *demangle(const char *name, enum demangle_style style);
/* ns::mix for void ns::mix(int) const, to be freed. NULL if @readable has no signature. */
char *without_signature(const char *readable);

bool is_rust_symbol(const char *name);
/* Whether a C++ name shows that it means the same function in every source file. */
bool is_external_symbol(const char *name);
