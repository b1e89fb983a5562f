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
 * Blanks at the ends do not count. The partners are a longest common subsequence, and then lines
 * that moved. NULL if the part that differs is too long to align.
 */
uint32_t *text_lines__align(struct text_lines old, struct text_lines new);
