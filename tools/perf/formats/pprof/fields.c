// SPDX-License-Identifier: GPL-2.0
#include "formats/pprof/fields.h"

#include "formats/job.h"
#include "session/limits.h"

void field_stream__exit(struct field_stream *stream)
{
	gunzip__delete(stream->gunzip);
	vector__exit(&stream->buffer);
}

/* Drops the fields that are done, and reads on. Returns what gunzip__read() does. */
static int field_stream__refill(struct field_stream *stream, struct error *err)
{
	struct bytes *buffer = &stream->buffer;

	buffer->len -= stream->end;
	if (stream->end)
		memmove(buffer->items, buffer->items + stream->end, buffer->len);
	stream->end = 0;
	return gunzip__read(stream->gunzip, buffer, err);
}

int field_stream__next(struct field_stream *stream, struct wire_field *field, struct error *err)
{
	for (;;) {
		struct cursor bytes = { stream->buffer.items, stream->buffer.len,
					.pos = stream->end };
		size_t left = cursor__left(&bytes);

		*field = cursor__field(&bytes);
		if (likely(field->tag)) {
			stream->start = stream->end;
			stream->end = bytes.pos;
			return 1;
		}
		/* More bytes can only help a field whose head or contents are not all here. */
		if (field->value > MAX_PROFILE_SIZE ||
		    (!field->value && left >= (size_t)2 * MAX_VARINT_SIZE))
			return error__unknown_format(err, stream->path);

		int size = field_stream__refill(stream, err);

		if (size <= 0)
			return !size && left ? error__unknown_format(err, stream->path) : size;
	}
}
