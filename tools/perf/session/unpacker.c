// SPDX-License-Identifier: GPL-2.0
#include "session/unpacker.h"

#include "lib/alloc.h"

/* A record of the largest size, and a block of zstd's largest after it. */
enum { BUFFER_SIZE = (64 + 128) << 10 };

int unpacker__feed(struct unpacker *unpacker, const struct record *chunk, struct error *err)
{
	struct cursor c = record__cursor(chunk);
	/* The second type states its length, so that it can be padded. */
	uint64_t size = chunk->type == RECORD_COMPRESSED2 ? cursor__u64(&c) : c.size;
	const uint8_t *data = cursor__bytes(&c, size);

	if (c.overrun)
		return record__too_short(chunk, err);
	if (!unpacker->stream) {
		unpacker->stream = allocated(ZSTD_createDStream());
		unpacker->buffer = xreallocarray(NULL, BUFFER_SIZE, 1);
	}
	unpacker->chunk = *chunk;
	unpacker->input = (ZSTD_inBuffer){ .src = data, .size = size };
	unpacker->drained = false;
	return 0;
}

static int unpacker__refill(struct unpacker *unpacker, struct error *err)
{
	size_t kept = unpacker->len - unpacker->pos;
	ZSTD_outBuffer output = { .dst = unpacker->buffer, .size = BUFFER_SIZE, .pos = kept };

	memmove(unpacker->buffer, unpacker->buffer + unpacker->pos, kept);

	size_t status = ZSTD_decompressStream(unpacker->stream, &output, &unpacker->input);

	if (ZSTD_isError(status))
		return record__error(&unpacker->chunk, err, "cannot decompress: %s",
				     ZSTD_getErrorName(status));
	unpacker->pos = 0;
	unpacker->len = output.pos;
	unpacker->drained = unpacker->input.pos == unpacker->input.size && output.pos < output.size;
	return 0;
}

int unpacker__next(struct unpacker *unpacker, struct record *record, struct error *err)
{
	for (;;) {
		size_t available = unpacker->len - unpacker->pos;

		if (available >= RECORD_HEADER_SIZE) {
			record->path = unpacker->chunk.path;
			record->offset = unpacker->chunk.offset;
			record__set_header(record, unpacker->buffer + unpacker->pos,
					   unpacker->chunk.swap);
			if (record->size < RECORD_HEADER_SIZE)
				return record__error(
					record, err,
					"compressed record size %u is below the 8-byte minimum",
					record->size);
			if (record->size <= available) {
				unpacker->pos += record->size;
				return 1;
			}
		}
		if (unpacker->drained)
			return 0;

		int failure = unpacker__refill(unpacker, err);

		if (failure)
			return failure;
	}
}

void unpacker__exit(struct unpacker *unpacker)
{
	ZSTD_freeDStream(unpacker->stream);
	free(unpacker->buffer);
	*unpacker = (struct unpacker){ 0 };
}
