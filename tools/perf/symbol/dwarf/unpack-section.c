// SPDX-License-Identifier: GPL-2.0
/*
 * We unpack sections ourselves, because elf_compress() reads no zstd before libelf 0.189 and is
 * slower: it takes 35 ms over 8.6 MB of glibc 2.36's DWARF, where libdeflate takes 19 ms. libelf
 * would also read each section again for each input, and keep the packed bytes beside the others.
 */
#include "symbol/dwarf/unpack-section.h"

#include <libdeflate.h>
#include <sys/mman.h>
#include <zstd.h>

#include "lib/cursor.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

enum { HUGE_PAGE_SIZE = 2 << 20, MANY_HUGE_PAGES = 8 };

/* To fault in a large section 4 KiB at a time would take nearly as long as to unpack it. */
static void *alloc_section(size_t size)
{
	void *bytes;

	if (size < (size_t)MANY_HUGE_PAGES * HUGE_PAGE_SIZE)
		return xreallocarray(NULL, size, 1);
	if (posix_memalign(&bytes, HUGE_PAGE_SIZE, size))
		out_of_memory();
	madvise(bytes, size, MADV_HUGEPAGE);
	return bytes;
}

/* The bytes of @section as the file has them, for the caller to free. NULL if it lacks some. */
static void *elf_section__read(const struct elf_image *image, const struct elf_section *section)
{
	uint64_t offset = section->header.sh_offset, size = section->header.sh_size;
	AUTO_FREE void *bytes = NULL;

	if (offset > image->size || size > image->size - offset)
		return NULL;
	bytes = alloc_section(size);
	return elf_image__read_at(image, offset, bytes, size) == size ? steal(bytes) : NULL;
}

static bool elf_section__is_packed(const struct elf_section *section)
{
	return section->header.sh_flags & SHF_COMPRESSED || starts_with(section->name, ".zdebug_");
}

/* Steps over the header of either form, and returns it. */
static GElf_Chdr elf_section__read_header(const struct elf_image *image,
					  const struct elf_section *section, struct cursor *c)
{
	GElf_Chdr header = { .ch_type = ELFCOMPRESS_ZLIB };

	if (section->header.sh_flags & SHF_COMPRESSED) {
		c->swap = image->swap;
		header.ch_type = cursor__u32(c);
		if (image->is_64_bit)
			cursor__u32(c); /* Reserved. */
		header.ch_size = image->is_64_bit ? cursor__u64(c) : cursor__u32(c);
		header.ch_addralign = image->is_64_bit ? cursor__u64(c) : cursor__u32(c);
	} else {
		cursor__bytes(c, strlen("ZLIB"));
		header.ch_size = be64toh(cursor__u64(c));
	}
	return header;
}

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

static struct unpacked_section elf_section__decompress(const struct elf_image *image,
						       const struct elf_section *section,
						       const void *stored, uint64_t room)
{
	struct cursor packed = { .data = stored, .size = section->header.sh_size };
	GElf_Chdr header = elf_section__read_header(image, section, &packed);

	if (packed.overrun)
		return (struct unpacked_section){ .fault = "a section is cut short" };
	if (header.ch_size > room)
		return (struct unpacked_section){ .fault = "it unpacks to far more than its size" };

	AUTO_FREE void *bytes = alloc_section(header.ch_size);

	if (!decompress(&header, packed.data + packed.pos, cursor__left(&packed), bytes))
		return (struct unpacked_section){ .fault = "a section does not decompress" };
	return (struct unpacked_section){ .bytes = steal(bytes), .size = header.ch_size };
}

struct unpacked_section elf_section__unpack(const struct elf_image *image,
					    const struct elf_section *section, uint64_t room)
{
	AUTO_FREE void *stored = elf_section__read(image, section);
	struct unpacked_section unpacked = { .size = section->header.sh_size };

	if (!stored)
		return (struct unpacked_section){ .fault = "a section is cut short" };
	if (elf_section__is_packed(section))
		unpacked = elf_section__decompress(image, section, stored, room);
	else
		unpacked.bytes = steal(stored);
	if (ends_with(section->name, "_str"))
		string_table__bound(unpacked.bytes, unpacked.size);
	return unpacked;
}
