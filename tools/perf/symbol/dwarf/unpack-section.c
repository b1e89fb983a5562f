// SPDX-License-Identifier: GPL-2.0
/*
 * We unpack sections ourselves, because elf_compress() reads no zstd before libelf 0.189 and is
 * slower: it takes 35 ms over 8.6 MB of glibc 2.36's DWARF, where libdeflate takes 19 ms. It would
 * also unpack them again for each input, while our copy is shared.
 */
#include "symbol/dwarf/unpack-section.h"

#include <libdeflate.h>
#include <zstd.h>

#include "lib/cursor.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

bool elf_section__is_packed(const struct elf_section *section)
{
	return section->header.sh_flags & SHF_COMPRESSED || starts_with(section->name, ".zdebug_");
}

/* Steps over the header of either form, and returns it. */
static GElf_Chdr elf_section__read_header(const struct elf_image *image,
					  const struct elf_section *section, struct cursor *c)
{
	GElf_Chdr header = { .ch_type = ELFCOMPRESS_ZLIB };

	if (section->header.sh_flags & SHF_COMPRESSED) {
		cursor__bytes(c, gelf_fsize(image->elf, ELF_T_CHDR, 1, EV_CURRENT));
		c->overrun |= !gelf_getchdr(section->scn, &header);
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

struct unpacked_section elf_section__unpack(const struct elf_image *image,
					    const struct elf_section *section, uint64_t room)
{
	const Elf_Data *data = elf_section__data(section);
	struct cursor packed = { .data = data ? data->d_buf : NULL,
				 .size = data ? data->d_size : 0 };
	GElf_Chdr header = elf_section__read_header(image, section, &packed);

	if (packed.overrun)
		return (struct unpacked_section){ .fault = "a section is cut short" };
	if (header.ch_size > room)
		return (struct unpacked_section){ .fault = "it unpacks to far more than its size" };

	AUTO_FREE void *bytes = xreallocarray(NULL, header.ch_size, 1);

	if (!decompress(&header, packed.data + packed.pos, cursor__left(&packed), bytes))
		return (struct unpacked_section){ .fault = "a section does not decompress" };
	elf_section__bound_strings(section, bytes, header.ch_size);
	return (struct unpacked_section){ .bytes = steal(bytes), .size = header.ch_size };
}

void elf_section__bound_strings(const struct elf_section *section, void *bytes, size_t size)
{
	if (ends_with(section->name, "_str"))
		string_table__bound(bytes, size);
}
