// SPDX-License-Identifier: GPL-2.0
/*
 * libdeflate is about three times as fast as zlib, but needs a whole member of the file at once.
 * So it gets the members that are small, as ours are, and zlib streams the others.
 */
#include "lib/gunzip.h"

#include <fcntl.h>
#include <libdeflate.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "lib/gzip.h"
#include "lib/unpacked-size.h"
#include "lib/vector.h"

enum { PIECE_SIZE = GZIP_MEMBER_SIZE, INPUT_SIZE = 2 * PIECE_SIZE };
enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS };

struct gunzip {
	const struct window *window;
	uint64_t offset; /* In the file, of the first byte that has not been read. */
	uint64_t total; /* Of the pieces so far. */
	uint8_t *input;
	z_stream stream; /* Its next_in and avail_in are the unused input, for libdeflate too. */
	struct libdeflate_decompressor *decompressor;
	bool is_gzipped;
	bool in_member; /* zlib has started one. */
	bool at_end;
};

static bool is_gzip_magic(const uint8_t *bytes, size_t size)
{
	return size >= 2 && !memcmp(bytes, "\x1f\x8b", 2);
}

bool window__is_gzipped(const struct window *window)
{
	return is_gzip_magic(window__data(window), window__available(window));
}

struct gunzip *gunzip__new(const struct window *window)
{
	struct gunzip *gunzip = xcalloc(1, sizeof(*gunzip));

	gunzip->window = window;
	gunzip->is_gzipped = window__is_gzipped(window);
	gunzip->stream.next_in = gunzip->input = xmalloc(INPUT_SIZE);
	gunzip->decompressor = allocated(libdeflate_alloc_decompressor());
	if (inflateInit2(&gunzip->stream, GZIP_WINDOW_BITS) != Z_OK)
		out_of_memory();
	return gunzip;
}

void gunzip__delete(struct gunzip *gunzip)
{
	if (!gunzip)
		return;
	inflateEnd(&gunzip->stream);
	libdeflate_free_decompressor(gunzip->decompressor);
	free(gunzip->input);
	free(gunzip);
}

/* Returns how many bytes it has read, or -errno. */
static int gunzip__read_file(struct gunzip *gunzip, uint8_t *to, size_t room, struct error *err)
{
	ssize_t got = TEMP_FAILURE_RETRY(pread(gunzip->window->fd, to, room, gunzip->offset));

	if (got < 0)
		return error__system(err, gunzip->window->path);
	gunzip->offset += got;
	return (int)got;
}

static int gunzip__fill_input(struct gunzip *gunzip, struct error *err)
{
	z_stream *stream = &gunzip->stream;

	if (stream->avail_in >= PIECE_SIZE ||
	    gunzip->offset >= (uint64_t)gunzip->window->stat.st_size)
		return 0;
	stream->next_in = memmove(gunzip->input, stream->next_in, stream->avail_in);

	int got = gunzip__read_file(gunzip, gunzip->input + stream->avail_in,
				    INPUT_SIZE - stream->avail_in, err);

	stream->avail_in += max(got, 0);
	return min(got, 0);
}

/* Returns how many bytes it has unzipped, which may be 0 before the end, or -errno. */
static int gunzip__inflate(struct gunzip *gunzip, uint8_t *to, struct error *err)
{
	z_stream *stream = &gunzip->stream;
	int status = gunzip__fill_input(gunzip, err);
	size_t used, size;

	if (status)
		return status;
	if (!gunzip->in_member) {
		/* Like gzip itself, we ignore padding after the last member. */
		gunzip->at_end = !is_gzip_magic(stream->next_in, stream->avail_in);
		if (gunzip->at_end)
			return 0;
		if (!libdeflate_gzip_decompress_ex(gunzip->decompressor, stream->next_in,
						   stream->avail_in, to, PIECE_SIZE, &used,
						   &size)) {
			stream->next_in += used;
			stream->avail_in -= used;
			return (int)size;
		}
		inflateReset(stream);
	}
	stream->next_out = to;
	stream->avail_out = PIECE_SIZE;
	status = inflate(stream, Z_NO_FLUSH);
	if (status == Z_MEM_ERROR)
		out_of_memory();
	if (status != Z_OK && status != Z_STREAM_END)
		return error__set(err, -EBADMSG, "%s: its gzip data is %s", gunzip->window->path,
				  status == Z_BUF_ERROR ? "cut short" : "damaged");
	gunzip->in_member = status == Z_OK;
	return (int)(PIECE_SIZE - stream->avail_out);
}

int gunzip__read(struct gunzip *gunzip, struct bytes *out, struct error *err)
{
	int size = 0;

	vector__reserve(out, PIECE_SIZE);
	if (!gunzip->is_gzipped)
		size = gunzip__read_file(gunzip, out->items + out->len, PIECE_SIZE, err);
	while (gunzip->is_gzipped && !size && !gunzip->at_end)
		size = gunzip__inflate(gunzip, out->items + out->len, err);
	if (size < 0)
		return size;
	out->len += size;
	gunzip->total += size;
	if (gunzip->total > max_unpacked_size(gunzip->offset))
		return error__set(err, -EFBIG,
				  "%s: it unzips to more than %d times its size; if it is a real "
				  "profile, gunzip it first",
				  gunzip->window->path, MAX_UNPACKING_RATIO);
	return size;
}

static int window__copy_unzipped(const struct window *window, size_t limit, FILE *out,
				 struct error *err)
{
	SCOPED(gunzip) gunzip = gunzip__new(window);
	struct bytes piece = { 0 };
	int size;

	while ((size = gunzip__read(gunzip, &piece, err)) > 0 && gunzip->total <= limit &&
	       fwrite(piece.items, piece.len, 1, out))
		piece.len = 0;
	vector__exit(&piece);
	if (size < 0)
		return size;
	if (gunzip->total > limit)
		return error__set(err, -EFBIG,
				  "%s: it unzips to more than %zu MiB; gunzip it first",
				  window->path, limit >> 20);
	return ferror(out) || fflush(out) ? error__system(err, window->path) : 0;
}

int window__gunzip(struct window *window, size_t limit, struct error *err)
{
	FILE *copy = fdopen(memfd_create("unzipped", MFD_CLOEXEC), "w");

	if (!copy)
		return error__system(err, window->path);

	int failure = window__copy_unzipped(window, limit, copy, err);

	if (!failure && dup3(fileno(copy), window->fd, O_CLOEXEC) < 0)
		failure = error__system(err, window->path);
	window->stat.st_size = ftello(copy);
	window->base = window->pos = window->len = 0;
	fclose(copy);
	return failure;
}
