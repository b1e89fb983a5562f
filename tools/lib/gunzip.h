/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/alloc.h"
#include "lib/window.h"

/* Whether the bytes in view start a gzip file. */
bool window__is_gzipped(const struct window *window);

/* A vector of bytes. */
struct bytes {
	uint8_t *items;
	size_t len, capacity;
};

struct gunzip; /* Reads a file a piece at a time, and unzips it if it is gzipped. */

/* Borrows @window, which is seekable and at its start, and leaves it there. */
struct gunzip *gunzip__new(const struct window *window);
void gunzip__delete(struct gunzip *gunzip); /* Accepts NULL. */
DEFINE_SCOPED(gunzip)

/*
 * Appends the next piece to @out. Returns its size, 0 at the end, or -errno. Refuses a file that
 * grows more than real data does.
 */
int gunzip__read(struct gunzip *gunzip, struct bytes *out, struct error *err);

/*
 * Moves @window, which is seekable, to the start of an unzipped copy in memory. Refuses a file that
 * grows past @limit bytes.
 */
int window__gunzip(struct window *window, size_t limit, struct error *err);
