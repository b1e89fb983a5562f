/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/macros.h"

/*
 * Reads a hexadecimal number, with or without 0x, and the blanks that must follow it. Returns what
 * comes next, or NULL. kallsyms has one on each of 100,000 lines, which is too many for strtoull().
 */
static inline char *read_hex_field(char *text, uint64_t *number)
{
	/* Each digit's value plus one. */
	static const uint8_t digits[256] = {
		['0'] = 1, 2,  3,  4,  5,  6,	       7,  8,  9,  10, ['A'] = 11,
		12,	   13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16,
	};
	uint64_t value = 0;
	size_t len = 0;

	if (text[0] == '0' && (text[1] == 'x' || text[1] == 'X'))
		text += 2;
	for (; digits[(uint8_t)text[len]]; len++)
		value = value << 4 | (digits[(uint8_t)text[len]] - 1);
	if (!len || len > 2 * sizeof(value) || (text[len] != ' ' && text[len] != '\t'))
		return NULL;
	while (text[len] == ' ' || text[len] == '\t')
		len++;
	*number = value;
	return text + len;
}
