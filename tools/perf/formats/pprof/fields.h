/* SPDX-License-Identifier: GPL-2.0 */
/* Walks the fields of a file's outermost message, with little more than one of them in memory. */
#pragma once

#include "formats/pprof/wire.h"
#include "lib/gunzip.h"

/* Set @gunzip, which it then owns, and @path. Leave the rest zero. */
struct field_stream {
	struct gunzip *gunzip;
	const char *path;
	struct bytes buffer;
	size_t start, end; /* Of the last field, in @buffer. */
};

void field_stream__exit(struct field_stream *stream);
/* Returns 1 with a field, which lasts until the next call; 0 at the end; or -errno. */
int field_stream__next(struct field_stream *stream, struct wire_field *field, struct error *err);
