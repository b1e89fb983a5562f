/* SPDX-License-Identifier: GPL-2.0 */
/* The records that say what the samples' threads and addresses mean. */
#pragma once

#include "session/build-id.h"
#include "session/evlist.h"

enum side_band_type {
	SIDE_BAND_COMM,
	SIDE_BAND_FORK,
	SIDE_BAND_EXIT,
	SIDE_BAND_MMAP,
	SIDE_BAND_KSYMBOL,
};

struct side_band {
	enum side_band_type type;
	uint8_t cpumode;
	uint64_t time; /* It holds from then on. 0 in a recording whose side band has no times. */
	int32_t pid, tid;
	const char *name; /* The comm, path or symbol. */
	union {
		bool is_exec; /* Of a comm. */
		struct {
			int32_t ppid, ptid;
			bool inherits_maps;
		} fork;
		struct mmap_event {
			uint64_t start, size, pgoff;
			uint64_t device, inode, generation;
			struct build_id build_id;
			bool executable, huge;
		} mmap;
		struct {
			uint64_t start, size;
			bool removed;
		} ksymbol;
	};
};

/* Returns 1 if @record is such a one, and 0 if not. @event->name points into the record. */
int side_band__decode(struct side_band *event, const struct record *record,
		      const struct evlist *evlist, struct error *err);
