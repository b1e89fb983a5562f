/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a recording's side band ahead of its samples, so that those need not wait for it. */
#pragma once

#include "session/order.h"
#include "session/reader.h"

struct scan_ahead {
	const struct perf_header *header;
	const struct window *origin; /* The file with the header. */
	const struct strlist
		*parts; /* The other files of a directory. They are read side by side. */
	uint64_t nr_skipped; /* The records at the start of @origin that have been read already. */
	unsigned int nr_threads;
};

int scan_ahead__run(const struct scan_ahead *scan, struct order *order, struct error *err);
