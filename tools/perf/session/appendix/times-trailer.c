// SPDX-License-Identifier: GPL-2.0
#include "session/appendix/times-trailer.h"

#include <endian.h>
#include <unistd.h>

#include "lib/cursor.h"
#include "session/read-header.h"

#define MAGIC "PERFDELTA-TIMES1"

enum { START_SIZE = PERF_MAGIC_SIZE + sizeof(uint64_t) };

struct stored_trailer {
	uint64_t wall, user, system;
	char magic[sizeof(MAGIC) - 1];
};

int times_trailer__append(const struct times_trailer *times, int fd)
{
	struct stored_trailer stored = { .wall = htole64(times->wall),
					 .user = htole64(times->user),
					 .system = htole64(times->system) };

	memcpy(stored.magic, MAGIC, sizeof(stored.magic));
	errno = ENOSPC; /* A short write sets none. */
	if (lseek(fd, 0, SEEK_END) < 0 || write(fd, &stored, sizeof(stored)) != sizeof(stored))
		return -1;
	return 0;
}

/* The header of the streaming form has nothing after its magic and its own size. */
static bool starts_file_form(const struct window *window)
{
	if (window__available(window) < START_SIZE ||
	    !is_perf_magic(window__data(window), START_SIZE))
		return false;

	uint64_t size = load_u64(window__data(window) + PERF_MAGIC_SIZE, false);

	return min(size, bswap_64(size)) > START_SIZE;
}

int times_trailer__read(struct times_trailer *times, struct window *window, struct error *err)
{
	struct stored_trailer stored;

	*times = (struct times_trailer){ 0 };
	if (S_ISDIR(window->stat.st_mode))
		return 0;

	int failure = window__fill(window, START_SIZE, err);

	if (failure || !starts_file_form(window))
		return failure;
	failure = window__make_seekable(window, UINT64_MAX, err);
	if (failure)
		return failure;

	off_t offset = window->stat.st_size - (off_t)sizeof(stored);

	if (pread(window->fd, &stored, sizeof(stored), offset) != sizeof(stored) ||
	    memcmp(stored.magic, MAGIC, sizeof(stored.magic)))
		return 0;
	*times = (struct times_trailer){ le64toh(stored.wall), le64toh(stored.user),
					 le64toh(stored.system) };
	/* 2^60 nanoseconds are 36 years. */
	if (!times->wall || (times->wall | times->user | times->system) >> 60)
		return error__at(err, -EBADMSG, window->path, offset,
				 "the command's times are damaged");
	return 0;
}
