/* SPDX-License-Identifier: GPL-2.0 */
/* A recording as a sequence of records: through its files, its compression and past its payloads.
 */
#pragma once

#include "lib/strlist.h"
#include "session/header.h"
#include "session/unpacker.h"

struct reader {
	const struct perf_header *header;
	const struct strlist *parts; /* The files to go on with, for a directory. */
	size_t next_part;
	struct window window;
	uint64_t end; /* Of the records in this file; UINT64_MAX for the end of the file. */
	uint64_t bytes_before; /* In the files that are done. */
	struct unpacker unpacker;
	bool unpacking;
	uint8_t *payload; /* The last that was kept. */
	uint8_t body[8]; /* Of the record before it. */
	bool foreign_types; /* The numbers after FINISHED_ROUND do not mean what they do in perf. */
	char *cut_path; /* The first file that ended too soon, and where; NULL if none did. */
	uint64_t cut_offset;
};

/* Takes over @window and borrows the rest. Call reader__exit() regardless. */
int reader__init(struct reader *reader, struct window *window, const struct perf_header *header,
		 const struct strlist *parts, struct error *err);
void reader__exit(struct reader *reader);

/* Returns 1 for a record and 0 at the end. */
int reader__next(struct reader *reader, struct record *record, struct error *err);

/* The bytes from the next record on that are at hand, for a caller that frames records itself. */
struct cursor reader__view(const struct reader *reader);
/* Steps over whole records in the view. */
void reader__consume(struct reader *reader, size_t size);

/*
 * Fails if what has been read so far came to too many records, or to too much @memory, for its
 * size.
 * @nr_readers share what is allowed at any size.
 */
int reader__check_growth(const struct reader *reader, uint64_t nr_records, size_t memory,
			 size_t nr_readers, struct error *err);

static inline uint64_t reader__bytes_done(const struct reader *reader)
{
	return reader->bytes_before + window__offset(&reader->window);
}
