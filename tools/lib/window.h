/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads a file or a pipe a piece at a time. It copies and does not map: memory does not follow the
 * file's size, and a file that shrinks under us merely ends early.
 */
#pragma once

#include <sys/stat.h>

#include "lib/error.h"

/* The most that can be looked at in one piece. Small enough to stay in the processor's cache. */
enum { WINDOW_SIZE = 128 << 10 };

struct window {
	char *path;
	int fd;
	struct stat stat;
	uint8_t *buffer;
	uint64_t base; /* The offset in the file of buffer[0]. */
	size_t pos, len;
};

/* "-" is standard input. Call window__exit() whatever these return. */
int window__open(struct window *window, const char *path, struct error *err);
/* The same for a copy of @fd, whose file is called @name. */
int window__open_fd(struct window *window, const char *name, int fd, struct error *err);
/* A second window on the seekable file of @original, with a position of its own. */
int window__clone(struct window *window, const struct window *original, struct error *err);
void window__exit(struct window *window); /* Accepts all zeros. */

static inline bool window__is_seekable(const struct window *window)
{
	return S_ISREG(window->stat.st_mode);
}

/*
 * Drains a pipe, of which nothing may have been consumed, into a nameless file under TMPDIR.
 * Refuses one that holds more than @limit bytes.
 */
int window__make_seekable(struct window *window, uint64_t limit, struct error *err);

static inline uint64_t window__offset(const struct window *window)
{
	return window->base + window->pos;
}

/* The bytes in view. They stay in place until more are read. */
static inline const uint8_t *window__data(const struct window *window)
{
	return window->buffer + window->pos;
}

static inline size_t window__available(const struct window *window)
{
	return window->len - window->pos;
}

/* Waits up to @milliseconds for the next read not to block. */
bool window__wait(const struct window *window, int milliseconds);
/* Brings @wanted bytes into view, or fewer if the file ends. */
int window__fill(struct window *window, size_t wanted, struct error *err);
/* Goes to @offset, or to the end if that comes first. A pipe can only go forward. */
int window__seek(struct window *window, uint64_t offset, struct error *err);
/*
 * Consumes @size bytes, however many, and gives the caller a copy to free. Returns -ENODATA, with
 * @err untouched, if the file ends first. Memory follows what is there, not what @size claims.
 */
int window__take(struct window *window, uint64_t size, uint8_t **bytes, struct error *err);
