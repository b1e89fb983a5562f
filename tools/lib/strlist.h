/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/macros.h"

/* A vector of strings that it owns, such as warnings. All zeros is an empty list. */
struct strlist {
	char **items;
	size_t len, capacity;
};

void strlist__add(struct strlist *list, const char *text);
PRINTF_LIKE(2, 3) void strlist__printf(struct strlist *list, const char *format, ...);
/* Adds a copy of each of @more. */
void strlist__extend(struct strlist *list, const struct strlist *more);
bool strlist__has(const struct strlist *list, const char *text);
/* The caller frees the result. */
char *strlist__join(const struct strlist *list, const char *separator);
/* The same, as in a sentence: "a, b and c". */
char *strlist__enumerate(const struct strlist *list);
void strlist__exit(struct strlist *list);
