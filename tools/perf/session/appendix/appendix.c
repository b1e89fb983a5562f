// SPDX-License-Identifier: GPL-2.0
#include "session/appendix/appendix.h"

#include <endian.h>
#include <errno.h>
#include <unistd.h>

#include "lib/alloc.h"

#define PREFIX "PERFDELTA-"

enum { TIMES_TRAILER_SIZE = 40 }; /* What follows the last one: see coverage/times-trailer.h. */

struct appendix_footer {
	uint64_t size;
	char name[16];
};

int appendix__write(int fd, const char *name, const void *bytes, size_t size)
{
	struct appendix_footer footer = { .size = htole64(size) };

	memcpy(footer.name, name, sizeof(footer.name));
	errno = ENOSPC; /* A short write sets none. */
	if (lseek(fd, 0, SEEK_END) < 0 || (size && write(fd, bytes, size) != (ssize_t)size) ||
	    write(fd, &footer, sizeof(footer)) != sizeof(footer))
		return -1;
	return 0;
}

void *appendix__read(int fd, uint64_t file_size, const char *name, size_t *size)
{
	struct appendix_footer footer;
	off_t offset = (off_t)file_size - TIMES_TRAILER_SIZE;

	do {
		offset -= (off_t)sizeof(footer);
		if (pread(fd, &footer, sizeof(footer), offset) != sizeof(footer) ||
		    memcmp(footer.name, PREFIX, strlen(PREFIX)) ||
		    le64toh(footer.size) > (uint64_t)offset)
			return NULL;
		offset -= (off_t)le64toh(footer.size);
	} while (memcmp(footer.name, name, sizeof(footer.name)));
	*size = le64toh(footer.size);

	AUTO_FREE void *bytes = xcalloc(1, *size + 1);

	return pread(fd, bytes, *size, offset) == (ssize_t)*size ? steal(bytes) : NULL;
}
