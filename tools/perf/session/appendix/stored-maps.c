// SPDX-License-Identifier: GPL-2.0
#include "session/appendix/stored-maps.h"

#include <endian.h>

#include "session/appendix/appendix.h"

#define NAME "PERFDELTA-JITMAP"

void stored_maps__add(struct stored_maps *maps, int32_t pid, const void *text, size_t size)
{
	uint64_t head[] = { htole64(pid), htole64(size) };

	vector__append(&maps->bytes, (const uint8_t *)head, sizeof(head));
	vector__append(&maps->bytes, (const uint8_t *)text, size);
}

int stored_maps__append(const struct stored_maps *maps, int fd)
{
	return appendix__write(fd, NAME, maps->bytes.items, maps->bytes.len);
}

void stored_maps__read(struct stored_maps *maps, int fd, uint64_t file_size)
{
	size_t size = 0;

	maps->bytes.items = appendix__read(fd, file_size, NAME, &size);
	maps->were_taken = maps->bytes.items;
	maps->bytes.len = maps->bytes.capacity = maps->were_taken ? size : 0;
}

struct cursor stored_maps__find(const struct stored_maps *maps, int32_t pid)
{
	struct cursor c = { maps->bytes.items, maps->bytes.len, .swap = BYTE_ORDER == BIG_ENDIAN };

	while (cursor__left(&c)) {
		uint64_t owner = cursor__u64(&c);
		struct cursor text = cursor__slice(&c, cursor__u64(&c));

		if (owner == (uint64_t)pid)
			return text;
	}
	return (struct cursor){ 0 };
}

void stored_maps__exit(struct stored_maps *maps)
{
	vector__exit(&maps->bytes);
}
