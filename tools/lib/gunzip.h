/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/window.h"

/* Whether the bytes in view start a gzip file. */
bool window__is_gzipped(const struct window *window);
/*
 * Moves @window, which is seekable, to the start of an unzipped copy in memory. Refuses a file that
 * grows past @limit bytes, or more than real data does.
 */
int window__gunzip(struct window *window, size_t limit, struct error *err);
