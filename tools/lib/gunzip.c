// SPDX-License-Identifier: GPL-2.0
#include "lib/gunzip.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "lib/alloc.h"
#include "lib/unpacked-size.h"

bool window__is_gzipped(const struct window *window)
{
	return window__available(window) >= 2 && !memcmp(window__data(window), "\x1f\x8b", 2);
}

static int window__inflate(struct window *window, size_t limit, gzFile in, FILE *out,
			   struct error *err)
{
	uint64_t size = 0;
	int got, fault;

	while ((got = gzread(in, window->buffer, WINDOW_SIZE)) > 0 && !ferror(out)) {
		size += got;
		if (size > limit || size > max_unpacked_size(gzoffset(in)))
			return error__set(
				err, -EFBIG,
				"%s: it unzips to more than %zu MiB, or to over %d times its "
				"size; if it is a real profile, gunzip it first",
				window->path, limit >> 20, MAX_UNPACKING_RATIO);
		fwrite(window->buffer, 1, got, out);
	}
	gzerror(in, &fault);
	if (fault == Z_ERRNO || ferror(out) || fflush(out))
		return error__system(err, window->path);
	if (fault != Z_OK)
		return error__set(err, -EBADMSG, "%s: its gzip data is %s", window->path,
				  fault == Z_BUF_ERROR ? "cut short" : "damaged");
	window->stat.st_size = (off_t)size;
	window->base = window->pos = window->len = 0;
	return 0;
}

int window__gunzip(struct window *window, size_t limit, struct error *err)
{
	int copy = memfd_create("unzipped", MFD_CLOEXEC), failure;

	if (copy < 0)
		return error__system(err, window->path);
	lseek(window->fd, 0, SEEK_SET);

	gzFile in = allocated(gzdopen(window->fd, "rb"));
	FILE *out = fdopen(fcntl(copy, F_DUPFD_CLOEXEC, 0), "w");

	window->fd = copy;
	failure = out ? window__inflate(window, limit, in, out, err) :
			error__system(err, window->path);
	if (out)
		fclose(out);
	gzclose(in);
	return failure;
}
