/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Allocation that does not return failure. Running out of memory is the one fault that is not
 * passed up, since no caller could do anything but stop: it ends the program with status 2.
 * So a size that comes from a file must be checked against that file before it gets here.
 */
#pragma once

#include <stdarg.h>
#include <stdlib.h>

#include "lib/macros.h"

__attribute__((noreturn)) void out_of_memory(void);

/* Passes on what a library allocated, unless that is NULL. */
#define allocated(pointer)                        \
	({                                        \
		__auto_type checked_ = (pointer); \
		if (!checked_)                    \
			out_of_memory();          \
		checked_;                         \
	})

/* libiberty leaves these two to the program, or else brings its own, which exit with status 1. */
__attribute__((returns_nonnull)) void *xmalloc(size_t size);
__attribute__((returns_nonnull)) void *xrealloc(void *memory, size_t size);

__attribute__((returns_nonnull)) void *xcalloc(size_t count, size_t size);
/* The same for memory that is read before it is written, where calloc() faults twice a page. */
__attribute__((returns_nonnull)) void *xcalloc_table(size_t count, size_t size);
__attribute__((returns_nonnull)) void *xreallocarray(void *memory, size_t count, size_t size);
__attribute__((returns_nonnull)) char *xstrdup(const char *text);
__attribute__((returns_nonnull)) char *xstrndup(const char *text, size_t len);
__attribute__((returns_nonnull)) PRINTF_LIKE(1, 2) char *xasprintf(const char *format, ...);

__attribute__((returns_nonnull))
PRINTF_LIKE(1, 0) char *xvasprintf(const char *format, va_list args);

static inline void free_cleanup(void *pointer)
{
	free(*(void **)pointer);
}

/* AUTO_FREE char *path = xasprintf(...); */
#define AUTO_FREE CLEANUP(free_cleanup)
