/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The 40 bytes that `perfdelta run` appends to a recording: three little-endian 64-bit times, and
 * then the text "PERFDELTA-TIMES1". perf finds every part of a file by its offset, so it never
 * looks at them.
 */
#pragma once

#include "lib/window.h"

/* In nanoseconds. */
struct times_trailer {
	uint64_t wall, user, system;
};

/* Returns 0, or -1 with errno set. */
int times_trailer__append(const struct times_trailer *times, int fd);
/* Gives zeros if the recording has no trailer. Nothing of @window may have been consumed. */
int times_trailer__read(struct times_trailer *times, struct window *window, struct error *err);
