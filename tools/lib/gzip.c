// SPDX-License-Identifier: GPL-2.0
#include "lib/gzip.h"

#include <errno.h>
#include <libdeflate.h>
#include <unistd.h>

#include "lib/parallel.h"
#include "lib/vector.h"

enum { LEVEL = 5, BATCH_SIZE = 8 * GZIP_MEMBER_SIZE };

struct gzip {
	int fd;
	int write_errno;
	unsigned int nr_threads;
	VECTOR(uint8_t) batch;
	struct turns turns;
};

struct gzip *gzip__new(int fd, unsigned int nr_threads)
{
	struct gzip *gzip = xmalloc(sizeof(*gzip));

	*gzip = (struct gzip){ .fd = fd, .nr_threads = nr_threads, .turns = TURNS_INIT };
	return gzip;
}

static void gzip__output(struct gzip *gzip, const uint8_t *bytes, size_t size)
{
	for (size_t done = 0; done < size && !gzip->write_errno;) {
		ssize_t written = write(gzip->fd, bytes + done, size - done);

		if (written >= 0)
			done += written;
		else if (errno != EINTR)
			gzip->write_errno = errno;
	}
}

static void gzip__write_member(size_t index, void *context)
{
	struct gzip *gzip = context;
	struct libdeflate_compressor *compressor = allocated(libdeflate_alloc_compressor(LEVEL));
	size_t start = index * GZIP_MEMBER_SIZE;
	size_t size = min(gzip->batch.len - start, (size_t)GZIP_MEMBER_SIZE);
	size_t room = libdeflate_gzip_compress_bound(compressor, size);
	AUTO_FREE uint8_t *member = xmalloc(room);

	size = libdeflate_gzip_compress(compressor, gzip->batch.items + start, size, member, room);
	libdeflate_free_compressor(compressor);
	turns__wait(&gzip->turns, index);
	gzip__output(gzip, member, size);
	turns__pass(&gzip->turns);
}

static void gzip__flush(struct gzip *gzip)
{
	gzip->turns.next = 0;
	parallel_for((gzip->batch.len + GZIP_MEMBER_SIZE - 1) / GZIP_MEMBER_SIZE, gzip->nr_threads,
		     gzip__write_member, gzip);
	gzip->batch.len = 0;
}

void gzip__write(struct gzip *gzip, const void *data, size_t size)
{
	for (size_t done = 0, part; done < size; done += part) {
		part = min(size - done, BATCH_SIZE - gzip->batch.len);
		vector__append(&gzip->batch, (const uint8_t *)data + done, part);
		if (gzip->batch.len == BATCH_SIZE)
			gzip__flush(gzip);
	}
}

bool gzip__close(struct gzip *gzip)
{
	gzip__flush(gzip);

	int write_errno = gzip->write_errno;

	vector__exit(&gzip->batch);
	free(gzip);
	errno = write_errno;
	return !write_errno;
}
