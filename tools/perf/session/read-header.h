/* SPDX-License-Identifier: GPL-2.0 */
/* Fills a perf_header from the start of a file, or from the records of a pipe. */
#pragma once

#include "session/header.h"

enum { PERF_MAGIC_SIZE = 8 };

bool is_perf_magic(const uint8_t *bytes, size_t size);

/* Reads from the start of @window into a zeroed @header. Call perf_header__exit() regardless. */
int perf_header__read(struct perf_header *header, struct window *window, struct error *err);
/* Takes in a record of one of perf's own types. Those that say nothing of use are ignored. */
int perf_header__add_record(struct perf_header *header, const struct record *record,
			    struct error *err);
