// SPDX-License-Identifier: GPL-2.0
#include "symbol/elf/packed-elf.h"

#define ZLIB_CONST

#include <lzma.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "symbol/limits.h"

enum { MAX_SIZE = 256 << 20 };
enum { XZ_MEMORY = 65 << 20 }; /* What xz -9 needs. */

/* Returns the unpacked size, -ENOSPC if that is more than @room, or -EBADMSG. */
typedef ssize_t unpacker(void *out, size_t room, const void *in, size_t size);

static ssize_t unpack_xz(void *out, size_t room, const void *in, size_t size)
{
	uint64_t memory_limit = XZ_MEMORY;
	size_t used = 0, made = 0;
	lzma_ret ret = lzma_stream_buffer_decode(&memory_limit, 0, NULL, in, &used, size, out,
						 &made, room);

	if (ret == LZMA_OK)
		return (ssize_t)made;
	return ret == LZMA_BUF_ERROR ? -ENOSPC : -EBADMSG;
}

static ssize_t unpack_zstd(void *out, size_t room, const void *in, size_t size)
{
	size_t ret = ZSTD_decompress(out, room, in, size);

	if (!ZSTD_isError(ret))
		return (ssize_t)ret;
	return ZSTD_getErrorCode(ret) == ZSTD_error_dstSize_tooSmall ? -ENOSPC : -EBADMSG;
}

static ssize_t unpack_gzip(void *out, size_t room, const void *in, size_t size)
{
	enum { GZIP_HEADER = 16 };
	z_stream stream = { .next_in = in, .avail_in = size, .next_out = out, .avail_out = room };
	int ret = inflateInit2(&stream, MAX_WBITS + GZIP_HEADER) ?: inflate(&stream, Z_FINISH);

	inflateEnd(&stream);
	if (ret == Z_STREAM_END)
		return (ssize_t)stream.total_out;
	return stream.avail_out ? -EBADMSG : -ENOSPC;
}

static const struct module_format {
	const char *suffix;
	unpacker *unpack;
} module_formats[] = {
	{ ".ko.gz", unpack_gzip },
	{ ".ko.xz", unpack_xz },
	{ ".ko.zst", unpack_zstd },
};

static size_t room_for(size_t packed_size)
{
	return min(max_unpacked_size(packed_size), (uint64_t)MAX_SIZE);
}

/* The image goes by the @path and @id of the file that it came out of. */
static struct elf_image *unpack_image(unpacker *unpack, const void *in, size_t size,
				      const char *path, const struct file_id *id)
{
	AUTO_FREE void *out = NULL;
	struct elf_image *image;
	ssize_t made = -ENOSPC;

	for (size_t room = size + 1; made == -ENOSPC && room < room_for(size);) {
		room = min(8 * room, room_for(size));
		out = xreallocarray(out, room, 1);
		made = unpack(out, room, in, size);
	}
	image = made > 0 ? elf_image__from_memory(path, steal(out), made) : NULL;
	if (image)
		image->id = *id;
	return image;
}

static int open_module(struct elf_image **image, const char *path, unpacker *unpack,
		       struct error *err)
{
	AUTO_FREE void *packed = NULL;
	struct file_id id;
	int fd = open_regular_file(path, &id, err);
	ssize_t size = 0;

	if (fd < 0)
		return fd;
	if (id.size < MAX_SIZE) {
		packed = xcalloc(id.size, 1);
		size = read(fd, packed, id.size);
	}
	close(fd);
	*image = size > 0 ? unpack_image(unpack, packed, size, path, &id) : NULL;
	if (*image)
		return 0;
	return error__set(err, -ENOEXEC, "%s: does not unpack to an ELF file of at most %zu MiB",
			  path, room_for(id.size) >> 20);
}

int packed_elf__open(struct elf_image **image, const char *path, struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(module_formats); i++) {
		if (ends_with(path, module_formats[i].suffix))
			return open_module(image, path, module_formats[i].unpack, err);
	}
	return elf_image__open(image, path, err);
}

struct elf_image *packed_elf__mini_debug_info(const struct elf_image *image)
{
	const struct elf_section *section = elf_image__section(image, ".gnu_debugdata");
	const Elf_Data *data = section ? elf_section__raw_data(section) : NULL;

	if (!data || !data->d_buf)
		return NULL;
	return unpack_image(unpack_xz, data->d_buf, data->d_size, image->path, &image->id);
}
