// SPDX-License-Identifier: GPL-2.0
#include "lib/window.h"

#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/atomic-file.h"
#include "lib/vector.h"

static int window__init(struct window *window, const char *path, int fd, struct error *err)
{
	int failure = fd < 0 ? error__system(err, path) : 0;

	*window = (struct window){
		.path = xstrdup(path),
		.fd = fd,
		.buffer = xreallocarray(NULL, WINDOW_SIZE, 1),
	};
	return failure ?: fstat(fd, &window->stat) ? error__system(err, path) : 0;
}

int window__open_fd(struct window *window, const char *name, int fd, struct error *err)
{
	return window__init(window, name, fcntl(fd, F_DUPFD_CLOEXEC, 0), err);
}

int window__open(struct window *window, const char *path, struct error *err)
{
	if (!strcmp(path, "-"))
		return window__open_fd(window, path, STDIN_FILENO, err);
	return window__init(window, path, open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY), err);
}

int window__clone(struct window *window, const struct window *original, struct error *err)
{
	return window__open_fd(window, original->path, original->fd, err);
}

void window__exit(struct window *window)
{
	if (window->path && window->fd >= 0)
		close(window->fd);
	free(window->path);
	free(window->buffer);
	*window = (struct window){ 0 };
}

bool window__wait(const struct window *window, int milliseconds)
{
	return poll(&(struct pollfd){ .fd = window->fd, .events = POLLIN }, 1, milliseconds) > 0;
}

int window__fill(struct window *window, size_t wanted, struct error *err)
{
	if (window__available(window) >= wanted)
		return 0;
	memmove(window->buffer, window__data(window), window__available(window));
	window->base += window->pos;
	window->len -= window->pos;
	window->pos = 0;

	while (window->len < wanted) {
		uint8_t *to = window->buffer + window->len;
		size_t room = WINDOW_SIZE - window->len;
		ssize_t got = window__is_seekable(window) ?
				      pread(window->fd, to, room, window->base + window->len) :
				      read(window->fd, to, room);

		if (!got)
			break;
		if (got > 0)
			window->len += got;
		else if (errno != EINTR)
			return error__system(err, window->path);
	}
	return 0;
}

int window__seek(struct window *window, uint64_t offset, struct error *err)
{
	if (window__is_seekable(window) && offset - window->base > window->len) {
		window->base = min(offset, (uint64_t)window->stat.st_size);
		window->pos = window->len = 0;
		return 0;
	}
	while (offset - window->base > window->len) {
		window->pos = window->len;

		int failure = window__fill(window, 1, err);

		if (failure || !window->len)
			return failure;
	}
	window->pos = offset - window->base;
	return 0;
}

int window__take(struct window *window, uint64_t size, uint8_t **bytes, struct error *err)
{
	VECTOR(uint8_t) copy = { 0 };

	if (window__is_seekable(window) && size > window->stat.st_size - window__offset(window))
		return -ENODATA;
	vector__reserve(&copy, 0);
	while (copy.len < size) {
		int failure = window__fill(window, 1, err);
		size_t piece = min((uint64_t)window__available(window), size - copy.len);

		if (failure || !piece) {
			vector__exit(&copy);
			return failure ?: -ENODATA;
		}
		vector__append(&copy, window__data(window), piece);
		window->pos += piece;
	}
	*bytes = copy.items;
	return 0;
}

static int window__drain(struct window *window, uint64_t limit, FILE *out, struct error *err)
{
	int failure;

	while (!(failure = window__fill(window, 1, err)) && window->len && !ferror(out)) {
		if (window->base + window->len > limit)
			return error__set(err, -EFBIG,
					  "%s: the pipe holds more than %" PRIu64
					  " MiB; give it as a file",
					  window->path, limit >> 20);
		fwrite(window->buffer, 1, window->len, out);
		window->pos = window->len;
	}
	if (!failure &&
	    (ferror(out) || fflush(out) || dup3(fileno(out), window->fd, O_CLOEXEC) < 0))
		return error__set(err, -EIO, "%s: cannot keep a temporary copy: %m", window->path);
	return failure;
}

int window__make_seekable(struct window *window, uint64_t limit, struct error *err)
{
	if (window__is_seekable(window))
		return 0;

	int fd = open_temporary_file();

	if (fd < 0)
		return error__set(err, -EIO, "%s: cannot make a temporary copy in %s: %m",
				  window->path, temporary_folder());

	FILE *copy = allocated(fdopen(fd, "w+"));
	int failure = window__drain(window, limit, copy, err);

	fclose(copy);
	window->base = window->pos = window->len = 0;
	if (!failure && fstat(window->fd, &window->stat))
		return error__system(err, window->path);
	/* When the copy was made says nothing of when its contents were. */
	window->stat.st_mtim = (struct timespec){ 0 };
	return failure;
}
