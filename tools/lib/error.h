/* SPDX-License-Identifier: GPL-2.0 */
/* The code that finds a fault words it; only the command prints it. */
#pragma once

#include <errno.h>

#include "lib/macros.h"

struct error {
	char message[2048]; /* May hold names from a file: escape it for the terminal. */
};

PRINTF_LIKE(2, 3) void error__printf(struct error *err, const char *format, ...);
PRINTF_LIKE(2, 3) void error__append(struct error *err, const char *format, ...);
PRINTF_LIKE(4, 5)
void error__printf_at(struct error *err, const char *path, uint64_t offset, const char *format,
		      ...);

/* These fill @err and yield @code, which is a negative errno. */
#define error__set(err, code, ...) (error__printf(err, __VA_ARGS__), (code))
/* "PATH: offset 0x1a8: CAUSE" */
#define error__at(err, code, path, offset, ...) \
	(error__printf_at(err, path, offset, __VA_ARGS__), (code))

/* "PATH: No such file or directory", after a call that set errno. */
static inline int error__system(struct error *err, const char *path)
{
	int code = errno;

	error__printf(err, "%s: %m", path);
	return code > 0 ? -code : -EIO;
}
