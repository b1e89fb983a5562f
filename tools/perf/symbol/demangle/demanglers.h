/* SPDX-License-Identifier: GPL-2.0 */
/*
 * libiberty's demanglers, with bounds. A mangled name refers back to its own parts, so a few
 * hundred bytes can stand for more text than fits in any memory.
 */
#pragma once

#include <stdbool.h>

/* Each returns a string to free, or NULL if @name is not of its language or is past a bound. */
char *demangle_cplusplus(const char *name, bool with_signature);
char *demangle_rust(const char *name);
char *demangle_d(char *name); /* May wipe @name. */
