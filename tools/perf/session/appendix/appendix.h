/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What `perfdelta run` adds between perf's own data and the command's times. An appendix is its
 * bytes, their number in 64 little-endian bits, and a name of 16 letters that starts with
 * "PERFDELTA-". So they are found from the end of the file, the last one first.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Returns 0, or -1 with errno set. */
int appendix__write(int fd, const char *name, const void *bytes, size_t size);
/* The caller frees the bytes. NULL if there is no such appendix, or the file's end is damaged. */
void *appendix__read(int fd, uint64_t file_size, const char *name, size_t *size);
