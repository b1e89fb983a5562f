/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Text from a file, made safe to show. A byte that is not part of a printable character is written
 * as \xNN. Characters are read in the locale's encoding, which main() sets to UTF-8.
 */
#pragma once

#include <stdio.h>

void text__fputs(const char *text, FILE *out);
/* The columns that text__fputs() would fill. */
size_t text__width(const char *text);
/* Prints the characters that fit in @limit columns, and returns the columns that they fill. */
size_t text__fputs_cut(const char *text, size_t limit, FILE *out);
/* The same as a string, for the caller to free. */
char *text__printable(const char *text, size_t limit);
void text__pad(size_t columns, FILE *out);

/* A copy for a format with its own quoting: only what is not UTF-8 is escaped. Free it. */
char *text__to_utf8(const char *text);
