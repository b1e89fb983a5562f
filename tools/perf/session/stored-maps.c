// SPDX-License-Identifier: GPL-2.0
#include "session/stored-maps.h"

#include <endian.h>
#include <errno.h>
#include <unistd.h>

#define MAGIC "PERFDELTA-JITMAP"

enum { TIMES_TRAILER_SIZE = 40 }; /* What follows the footer: see coverage/times-trailer.h. */

struct maps_footer {
	uint64_t size;
	char magic[sizeof(MAGIC) - 1];
};

void stored_maps__add(struct stored_maps *maps, int32_t pid, const void *text, size_t size)
{
	uint64_t head[] = { htole64(pid), htole64(size) };

	vector__append(&maps->bytes, (const uint8_t *)head, sizeof(head));
	vector__append(&maps->bytes, (const uint8_t *)text, size);
}

int stored_maps__append(const struct stored_maps *maps, int fd)
{
	struct maps_footer footer = { .size = htole64(maps->bytes.len) };

	memcpy(footer.magic, MAGIC, sizeof(footer.magic));
	errno = ENOSPC; /* A short write sets none. */
	if (lseek(fd, 0, SEEK_END) < 0 ||
	    write(fd, maps->bytes.items, maps->bytes.len) != (ssize_t)maps->bytes.len ||
	    write(fd, &footer, sizeof(footer)) != sizeof(footer))
		return -1;
	return 0;
}

void stored_maps__read(struct stored_maps *maps, int fd, uint64_t file_size)
{
	struct maps_footer footer;
	off_t end = (off_t)(file_size - TIMES_TRAILER_SIZE - sizeof(footer));

	if (pread(fd, &footer, sizeof(footer), end) != sizeof(footer) ||
	    memcmp(footer.magic, MAGIC, sizeof(footer.magic)))
		return;

	size_t size = le64toh(footer.size);

	if (size > (uint64_t)end)
		return;
	vector__reserve(&maps->bytes, size);
	maps->were_taken = pread(fd, maps->bytes.items, size, end - (off_t)size) == (ssize_t)size;
	maps->bytes.len = maps->were_taken ? size : 0;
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
