// SPDX-License-Identifier: GPL-2.0
#include "session/build-id.h"

#include <stdio.h>

struct build_id build_id__from(const void *bytes, size_t size)
{
	static const struct build_id none;
	struct build_id id = { .size = min(size, (size_t)BUILD_ID_SIZE) };

	memcpy(id.bytes, bytes, id.size);
	return build_id__equal(&id, &none) ? none : id;
}

bool build_id__equal(const struct build_id *a, const struct build_id *b)
{
	return !memcmp(a->bytes, b->bytes, sizeof(a->bytes));
}

char *build_id__format(const struct build_id *id, char text[BUILD_ID_TEXT_SIZE])
{
	text[0] = '\0';
	for (size_t i = 0; i < id->size; i++)
		sprintf(text + 2 * i, "%02x", id->bytes[i]);
	return text;
}
