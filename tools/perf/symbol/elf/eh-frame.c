// SPDX-License-Identifier: GPL-2.0
/* libdw splits the section into entries, but has no call that gives an entry's whole range. */
#include "symbol/elf/eh-frame.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "lib/cursor.h"
#include "lib/hashmap.h"

/* The two parts of a DW_EH_PE_ encoding: how a number is stored, and what it is relative to. */
enum { FORMAT_MASK = 0x0f, BASE_MASK = 0xf0 };

struct cie_slot {
	Dwarf_Off key;
	uint8_t encoding; /* Of the addresses in its FDEs. */
};

struct eh_frame {
	const uint8_t *bytes;
	uint64_t address;
	bool is_64_bit, swap;
	HASHMAP(struct cie_slot) cies;
};

/* A format that no linker uses for addresses counts as an overrun. */
static uint64_t eh_frame__number(const struct eh_frame *frame, struct cursor *c, uint8_t encoding)
{
	switch (encoding & FORMAT_MASK) {
	case DW_EH_PE_absptr:
		return frame->is_64_bit ? cursor__u64(c) : cursor__u32(c);
	case DW_EH_PE_udata4:
		return cursor__u32(c);
	case DW_EH_PE_sdata4:
		return (int32_t)cursor__u32(c);
	case DW_EH_PE_udata8:
	case DW_EH_PE_sdata8:
		return cursor__u64(c);
	default:
		c->overrun = true;
		return 0;
	}
}

/* Each letter of the augmentation may have data, and that of R is the encoding. */
static uint8_t eh_frame__encoding(const struct eh_frame *frame, const Dwarf_CIE *cie)
{
	struct cursor c = { .data = cie->augmentation_data, .size = cie->augmentation_data_size };

	for (const char *letter = cie->augmentation; *letter; letter++) {
		if (*letter == 'R')
			return cursor__left(&c) ? cursor__u8(&c) : DW_EH_PE_omit;
		if (*letter == 'P')
			eh_frame__number(frame, &c, cursor__u8(&c));
		else if (*letter == 'L')
			cursor__u8(&c);
	}
	return DW_EH_PE_absptr;
}

static void eh_frame__add(const struct eh_frame *frame, const Dwarf_FDE *fde,
			  struct symtab *extents)
{
	struct cursor c = { .data = fde->start,
			    .size = fde->end - fde->start,
			    .swap = frame->swap };
	const struct cie_slot *cie = hashmap__find(&frame->cies, &fde->CIE_pointer);
	uint8_t encoding = cie ? cie->encoding : DW_EH_PE_omit;
	uint64_t start = eh_frame__number(frame, &c, encoding);
	uint64_t size = eh_frame__number(frame, &c, encoding);

	if ((encoding & BASE_MASK) == DW_EH_PE_pcrel)
		start += frame->address + (fde->start - frame->bytes);
	else if (encoding & BASE_MASK)
		return;
	if (!c.overrun)
		symtab__add(extents, (struct symtab_entry){ .start = start, .name = "" }, size);
}

void eh_frame__load(struct symtab *extents, const struct elf_image *image)
{
	const struct elf_section *section = elf_image__section(image, ".eh_frame");
	Elf_Data *data = section ? elf_section__raw_data(section) : NULL;
	const unsigned char *ident = (const unsigned char *)elf_getident(image->elf, NULL);
	struct eh_frame frame;
	Dwarf_CFI_Entry entry;

	if (!data || !data->d_buf)
		return;
	frame = (struct eh_frame){
		.bytes = data->d_buf,
		.address = section->header.sh_addr,
		.is_64_bit = image->is_64_bit,
		.swap = image->swap,
	};
	for (Dwarf_Off at = 0, next; !dwarf_next_cfi(ident, data, true, at, &next, &entry);
	     at = next) {
		if (dwarf_cfi_cie_p(&entry))
			hashmap__findnew(&frame.cies, &at)->encoding =
				eh_frame__encoding(&frame, &entry.cie);
		else
			eh_frame__add(&frame, &entry.fde, extents);
	}
	hashmap__exit(&frame.cies);
	symtab__finish(extents);
}
