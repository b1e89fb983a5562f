/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Text, a line at a time, however it was saved:
 *
 *	CLEANUP(lines__exit) struct lines lines = { 0 };
 *	int ret = lines__open(&lines, path, err);
 *
 *	if (ret)
 *		return ret;
 *	while ((line = lines__next(&lines)))
 *		...
 *	return lines__check(&lines, err);
 */
#pragma once

#include <stdio.h>

#include "lib/error.h"
#include "lib/vector.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* To read a stream that is already open, set @file and @path and leave the rest zero. */
struct lines {
	FILE *file; /* Owned. */
	const char *path; /* Borrowed, for messages. */
	size_t number; /* Of the line last returned, from 1. */
	size_t indent; /* The blanks before that line, which can still be read there. */

	VECTOR(char) buffer;
	size_t pos;
	bool after_cr;
	int fault;
};

int lines__open(struct lines *lines, const char *path, struct error *err);
/* Borrows @text. */
void lines__open_memory(struct lines *lines, const void *text, size_t size);
/*
 * The next line that is not blank, without its ending (LF, CRLF or CR), byte-order mark and
 * surrounding blanks. The caller may change it; it lasts until the next call. NULL at the end,
 * or at a fault.
 */
char *lines__next(struct lines *lines);
/* Back to the first line, in a file that can seek. */
void lines__rewind(struct lines *lines);
/* Fails if reading stopped at a read error, a NUL byte or an over-long line. */
int lines__check(const struct lines *lines, struct error *err);
void lines__exit(struct lines *lines);
