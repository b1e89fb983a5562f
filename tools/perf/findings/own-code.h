/* SPDX-License-Identifier: GPL-2.0 */
/* Which code is the program's own, and so can be fixed by its author. */
#pragma once

#include "match/names.h"

enum code_owner {
	OWNER_OTHER, /* The kernel, the C library, a language's standard library or its runtime. */
	OWNER_PROGRAM,
	/* Compiled at run time. In a stack that has such code, the native code is its runtime. */
	OWNER_SCRIPT,
};

/* By name id, whether a name is that of a library or runtime function. The caller frees it. */
bool *names__find_runtime_code(const struct names *names);
/* The owner of each frame of input @input, for the caller to free. */
uint8_t *names__find_owners(const struct names *names, size_t input, const bool *is_of_runtime);
