/* SPDX-License-Identifier: GPL-2.0 */
/* perf record --threads makes a directory: the header in `data`, and more records in `data.N`. */
#pragma once

#include "lib/strlist.h"
#include "lib/window.h"

/* Moves @window from a directory to the file in it that has the header. */
int directory__open_header(struct window *window, struct error *err);
/* Lists the regular files called @header_path.N, in the order of N, and returns their total size.
 */
uint64_t directory__list_parts(const char *header_path, struct strlist *parts);
/* The bytes that reading the recording at @path will take; 0 if that cannot be told. */
uint64_t recording_size(const char *path);
