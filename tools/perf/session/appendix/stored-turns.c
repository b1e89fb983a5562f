// SPDX-License-Identifier: GPL-2.0
#include "session/appendix/stored-turns.h"

#include <endian.h>

#include "lib/cursor.h"
#include "session/appendix/appendix.h"

#define NAME "PERFDELTA-TURNS1"

int stored_turns__append(const struct stored_turns *turns, int fd)
{
	size_t count = turns->stopped.len;
	AUTO_FREE struct stopped_turn *stored = xcalloc(count + 1, sizeof(*stored));

	for (size_t i = 0; i < count; i++) {
		stored[i].start = htole64(turns->stopped.items[i].start);
		stored[i].end = htole64(turns->stopped.items[i].end);
	}
	return appendix__write(fd, NAME, stored, count * sizeof(*stored));
}

void stored_turns__read(struct stored_turns *turns, int fd, uint64_t file_size)
{
	size_t size = 0;
	AUTO_FREE uint8_t *bytes = appendix__read(fd, file_size, NAME, &size);
	struct cursor c = { bytes, size, .swap = BYTE_ORDER == BIG_ENDIAN };
	uint64_t previous_end = 0;

	if (!bytes)
		return;
	while (cursor__left(&c)) {
		uint64_t start = cursor__u64(&c), end = cursor__u64(&c);

		if (c.overrun || start < previous_end || end < start) {
			turns->stopped.len = 0;
			return;
		}
		vector__push(&turns->stopped, (struct stopped_turn){ start, end });
		previous_end = end;
	}
	turns->interleaved = true;
}

void stored_turns__exit(struct stored_turns *turns)
{
	vector__exit(&turns->stopped);
}
