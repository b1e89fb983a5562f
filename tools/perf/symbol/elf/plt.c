// SPDX-License-Identifier: GPL-2.0
/*
 * Linkers differ in the size and order of PLT entries, so counting them off against .rela.plt gives
 * wrong names. But every stub jumps through a slot of the GOT, and the relocation of that slot says
 * where to.
 */
#include "symbol/elf/plt.h"

#include "lib/hashmap.h"
#include "symbol/elf/plt-stub.h"

struct slot {
	uint64_t key; /* Its address. */
	const char *target; /* NULL until a relocation names it. */
};

struct stub {
	uint64_t start, room; /* To the end of the section. */
	uint32_t slot;
	const char *section; /* Its name, should the target have none. */
};

struct plt_reader {
	const struct elf_image *image;
	const struct symtab *functions;
	const struct plt_arch *arch;
	struct symtab *plt;
	struct arena *names;
	uint64_t room_for_names; /* Any number of stubs may lead to one long name. */
	uint64_t got;
	HASHMAP(struct slot) slots;
	VECTOR(struct stub) stubs;
};

/* What %ebx points to in i386 code: .got.plt, but .got for mold, whose .plt opens with endbr32. */
static uint64_t got_address(const struct elf_image *image)
{
	const struct elf_section *plt = elf_image__section(image, ".plt");
	const struct elf_section *got = elf_image__section(image, ".got.plt");
	const Elf_Data *code = plt ? elf_section__data(plt) : NULL;

	if (!got || (code && code->d_buf && code->d_size >= strlen(ENDBR32) &&
		     !memcmp(code->d_buf, ENDBR32, strlen(ENDBR32))))
		got = elf_image__section(image, ".got");
	return got ? got->header.sh_addr : 0;
}

static void plt_reader__find_stubs(struct plt_reader *reader, const struct elf_section *section)
{
	const Elf_Data *data = elf_section__data(section);
	struct plt_code code = { .address = section->header.sh_addr, .got = reader->got };
	size_t step = reader->arch->alignment;

	if (!data || !data->d_buf)
		return;
	for (size_t pos = 0; pos < data->d_size; pos += step) {
		uint64_t start = code.address + pos, slot;

		code.bytes = (struct cursor){ .data = data->d_buf,
					      .size = data->d_size,
					      .pos = pos,
					      .swap = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };
		if (!reader->arch->decode(&code, &slot) || code.bytes.overrun)
			continue;
		vector__push(&reader->stubs, { start, data->d_size - pos,
					       hashmap__id(&reader->slots, &slot), section->name });
		pos += (code.bytes.pos - pos - 1) / step * step;
	}
}

/* A relocation without an addend keeps it in the word that it applies to. */
static uint64_t word_at(const struct elf_image *image, uint64_t address)
{
	uint8_t word[sizeof(uint32_t)] = { 0 };

	elf_image__read(image, address, word, sizeof(word));
	return load_u32(word, image->swap);
}

static bool read_relocation(const struct elf_section *table, Elf_Data *data, int index,
			    GElf_Rela *rela)
{
	GElf_Rel rel;

	if (table->header.sh_type == SHT_RELA)
		return gelf_getrela(data, index, rela);
	if (!gelf_getrel(data, index, &rel))
		return false;
	*rela = (GElf_Rela){ .r_offset = rel.r_offset, .r_info = rel.r_info };
	return true;
}

static const char *plt_reader__target(const struct plt_reader *reader,
				      const struct elf_section *table, const GElf_Rela *rela)
{
	const struct elf_image *image = reader->image;
	const struct elf_section *symbols;
	GElf_Sym sym;

	if (!GELF_R_SYM(rela->r_info)) { /* IRELATIVE: the addend is the ifunc's address. */
		const struct symtab_entry *ifunc =
			symtab__find(reader->functions,
				     (uint64_t)rela->r_addend ?: word_at(image, rela->r_offset));

		return ifunc ? ifunc->name : NULL;
	}
	if (table->header.sh_link >= image->sections.len)
		return NULL;
	symbols = &image->sections.items[table->header.sh_link];
	if (!gelf_getsym(elf_section__data(symbols), (int)GELF_R_SYM(rela->r_info), &sym))
		return NULL;
	return elf_strptr(image->elf, symbols->header.sh_link, sym.st_name);
}

static void plt_reader__name_slots(struct plt_reader *reader, const struct elf_section *table)
{
	Elf_Data *data = elf_section__data(table);
	GElf_Rela rela;

	for (int i = 0; read_relocation(table, data, i, &rela); i++) {
		struct slot *slot = hashmap__find(&reader->slots, &rela.r_offset);

		if (slot)
			slot->target = plt_reader__target(reader, table, &rela);
	}
}

static void plt_reader__add_stub(struct plt_reader *reader, const struct stub *stub)
{
	const char *target = reader->slots.items[stub->slot].target;
	struct symtab_entry entry = { .start = stub->start,
				      .binding = BINDING_GLOBAL,
				      .is_label = true };
	AUTO_FREE char *name = NULL;

	if (target && *target && reader->room_for_names) {
		name = xasprintf("%.*s@plt", (int)strcspn(target, "@"), target);
		reader->room_for_names -= min(strlen(name), reader->room_for_names);
	}
	entry.name = name ? arena__strdup(reader->names, name) : stub->section;
	symtab__add(reader->plt, entry, name ? min(stub->room, reader->arch->longest) : stub->room);
}

void plt__load(struct symtab *plt, struct arena *names, const struct elf_image *image,
	       const struct symtab *functions)
{
	struct plt_reader reader = { .image = image,
				     .functions = functions,
				     .arch = plt_arch__find(image->machine),
				     .plt = plt,
				     .names = names,
				     .room_for_names = 4 * image->size,
				     .got = got_address(image) };

	if (!reader.arch)
		return;
	vector__for_each(&image->sections, section) {
		/* What comes before the first stub, the way to the dynamic linker, is ".plt". */
		struct symtab_entry head = { .start = section->header.sh_addr,
					     .name = section->name,
					     .is_label = true };

		if (!elf_section__is_plt(section))
			continue;
		symtab__add(plt, head, section->header.sh_size);
		plt_reader__find_stubs(&reader, section);
	}
	vector__for_each(&image->sections, section) {
		uint32_t type = section->header.sh_type;

		if ((type == SHT_RELA || type == SHT_REL) && section->header.sh_flags & SHF_ALLOC)
			plt_reader__name_slots(&reader, section);
	}
	vector__for_each(&reader.stubs, stub)
		plt_reader__add_stub(&reader, stub);
	symtab__finish(plt);
	hashmap__exit(&reader.slots);
	vector__exit(&reader.stubs);
}
