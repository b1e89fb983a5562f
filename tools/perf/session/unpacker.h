/* SPDX-License-Identifier: GPL-2.0 */
/* The records inside COMPRESSED records. One zstd stream runs through all the chunks of a file. */
#pragma once

#include <zstd.h>

#include "session/record.h"

/* All zeros is one that has seen no chunk. */
struct unpacker {
	ZSTD_DStream *stream;
	struct record chunk;
	ZSTD_inBuffer input;
	bool drained; /* zstd holds no more output for the input that it has had. */
	uint8_t *buffer;
	size_t pos, len;
};

/* Borrows @chunk's bytes until unpacker__next() returns 0. */
int unpacker__feed(struct unpacker *unpacker, const struct record *chunk, struct error *err);
/* Returns 1 for a record, or 0 if it takes another chunk to complete one. */
int unpacker__next(struct unpacker *unpacker, struct record *record, struct error *err);
void unpacker__exit(struct unpacker *unpacker);

static inline bool unpacker__has_partial_record(const struct unpacker *unpacker)
{
	return unpacker->pos < unpacker->len;
}
