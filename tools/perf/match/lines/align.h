/* SPDX-License-Identifier: GPL-2.0 */
/* Which lines of two versions of a text are the same. */
#pragma once

#include "lib/macros.h"

#define UNALIGNED UINT32_MAX

struct text_lines {
	const char *const *items;
	size_t len;
};

/*
 * For each of @new, the index of its partner in @old or UNALIGNED; the caller frees the array.
 * Blanks at the ends do not count. A line that each text has once is an anchor, and pairs wherever
 * it moved. The others pair among those that follow the same anchor, so that the `break;` of one
 * `case` does not pair with that of another.
 */
uint32_t *text_lines__align(struct text_lines old, struct text_lines new);
