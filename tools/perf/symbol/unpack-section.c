// SPDX-License-Identifier: GPL-2.0
/*
 * libelf knows zstd only from 0.189 on, and its zlib would take longer over the C library's
 * sections than we take over a million samples.
 */
#include "symbol/unpack-section.h"

#include <libdeflate.h>
#include <zstd.h>

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

/* At best, four bytes stand for a whole block of zstd. zlib gets nowhere near that. */
#define MAX_RATIO (ZSTD_BLOCKSIZE_MAX / 4)

static bool decompress(const GElf_Chdr *header, const void *packed, size_t size, void *bytes)
{
	struct libdeflate_decompressor *inflater;
	bool done;

	if (header->ch_type == ELFCOMPRESS_ZSTD)
		return ZSTD_decompress(bytes, header->ch_size, packed, size) == header->ch_size;
	inflater = allocated(libdeflate_alloc_decompressor());
	done = !libdeflate_zlib_decompress(inflater, packed, size, bytes, header->ch_size, NULL);
	libdeflate_free_decompressor(inflater);
	return done;
}

struct unpacked_section elf_section__unpack(const struct elf_image *image,
					    const struct elf_section *section)
{
	size_t skip = gelf_fsize(image->elf, ELF_T_CHDR, 1, EV_CURRENT);
	Elf_Data *data = elf_getdata(section->scn, NULL);
	GElf_Chdr packed;

	if (!data || !gelf_getchdr(section->scn, &packed))
		return (struct unpacked_section){ .fault = elf_errmsg(-1) };
	if (packed.ch_size / MAX_RATIO > data->d_size)
		return (struct unpacked_section){ .fault = "a section has an impossible size" };

	AUTO_FREE void *bytes = xreallocarray(NULL, packed.ch_size, 1);

	if (!decompress(&packed, (char *)data->d_buf + skip, data->d_size - skip, bytes))
		return (struct unpacked_section){ .fault = "a section does not decompress" };
	return (struct unpacked_section){ .bytes = steal(bytes), .size = packed.ch_size };
}
