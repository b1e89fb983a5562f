/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writes gzip as a series of members, which readers of gzip join again (RFC 1952, section 2.2).
 * Members are zipped side by side, and each is small enough for libdeflate, which cannot stream.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What each member but the last unzips to. */
enum { GZIP_MEMBER_SIZE = 1 << 20 };

struct gzip;

/* Borrows @fd. The output is the same for any @nr_threads, which is as parallel_for() takes it. */
struct gzip *gzip__new(int fd, unsigned int nr_threads);
void gzip__write(struct gzip *gzip, const void *data, size_t size);
/* Writes the rest and frees @gzip. Returns false, with errno set, if any write has failed. */
bool gzip__close(struct gzip *gzip);
