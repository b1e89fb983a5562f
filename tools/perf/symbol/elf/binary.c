// SPDX-License-Identifier: GPL-2.0
#include "symbol/elf/binary.h"

#include "lib/strlist.h"
#include "symbol/elf/go-table.h"
#include "symbol/elf/plt.h"

/* These mark where code of one kind begins ($a, $t, $x) or data does ($d), and name nothing. */
static bool is_mapping_symbol(const struct elf_image *image, const char *name)
{
	return name[0] == '$' && (image->machine == EM_ARM || image->machine == EM_AARCH64 ||
				  image->machine == EM_RISCV);
}

static bool may_name_code(const GElf_Sym *sym)
{
	switch (GELF_ST_TYPE(sym->st_info)) {
	case STT_FUNC:
	case STT_GNU_IFUNC:
	case STT_OBJECT:
		return true;
	case STT_NOTYPE: /* Hidden ones are the marks of tools such as annobin. */
		return GELF_ST_VISIBILITY(sym->st_other) != STV_HIDDEN;
	default:
		return false;
	}
}

static enum symbol_binding binding_of(const GElf_Sym *sym)
{
	switch (GELF_ST_BIND(sym->st_info)) {
	case STB_GLOBAL:
		return BINDING_GLOBAL;
	case STB_WEAK:
		return BINDING_WEAK;
	default:
		return BINDING_LOCAL;
	}
}

/* NULL unless @index is that of a section of code. */
static const GElf_Shdr *code_section(const struct elf_image *image, size_t index)
{
	const GElf_Shdr *header;

	if (index >= min(image->sections.len, (size_t)SHN_LORESERVE))
		return NULL;
	header = &image->sections.items[index].header;
	return header->sh_flags & SHF_EXECINSTR ? header : NULL;
}

static void binary__add_symbol(struct binary *binary, const struct elf_image *image,
			       const GElf_Sym *sym, const char *name, uint32_t unit)
{
	const GElf_Shdr *section = code_section(image, sym->st_shndx);
	struct symtab_entry entry = {
		.start = sym->st_value,
		.name = name,
		.binding = binding_of(sym),
		.is_label = !sym->st_size,
	};

	if (!section || !sym->st_name || !may_name_code(sym))
		return;
	if (entry.is_label && (is_mapping_symbol(image, name) || starts_with(name, ".L")))
		return;
	if (image->is_module)
		entry.start += section->sh_addr;
	if (image->machine == EM_ARM)
		entry.start &= ~(uint64_t)1; /* That bit marks Thumb code. */
	if (entry.start - section->sh_addr >= section->sh_size)
		return;
	/* A hidden symbol was global until the link, and may be listed under any file. */
	if (GELF_ST_BIND(sym->st_info) == STB_LOCAL &&
	    GELF_ST_VISIBILITY(sym->st_other) == STV_DEFAULT)
		entry.unit = unit;
	symtab__add(&binary->functions, entry,
		    sym->st_size ?: section->sh_addr + section->sh_size - entry.start);
}

/* False if the table at @index has no strings to read. */
static bool bound_names(const struct elf_image *image, size_t index)
{
	const Elf_Data *names = elf_strptr(image->elf, index, 0) ?
					elf_rawdata(elf_getscn(image->elf, index), NULL) :
					NULL;

	if (names)
		string_table__bound(names->d_buf, names->d_size);
	else
		exit_if_out_of_memory(elf_errmsg(-1));
	return names;
}

/* False if @image has such a table, and that cannot be read. */
static bool binary__add_table(struct binary *binary, const struct elf_image *image, uint32_t type)
{
	const struct elf_section *table = elf_image__section_of_type(image, type);
	Elf_Data *symbols = table ? elf_section__data(table) : NULL;
	uint32_t unit = 0;
	GElf_Sym sym;

	if (!symbols || symbols->d_type != ELF_T_SYM || !bound_names(image, table->header.sh_link))
		return !table;
	vector__reserve(&binary->functions.entries, symbols->d_size / sizeof(Elf64_Sym));
	for (int i = 0; gelf_getsym(symbols, i, &sym); i++) {
		const char *name = elf_strptr(image->elf, table->header.sh_link, sym.st_name) ?: "";

		if (GELF_ST_TYPE(sym.st_info) == STT_FILE) {
			vector__push(&binary->units, *name ? name : NULL);
			unit = binary->units.len;
		} else {
			kernel_anchors__note(&binary->anchors, name, sym.st_value);
			binary__add_symbol(binary, image, &sym, name, unit);
		}
	}
	return true;
}

static void binary__close_file(struct binary *binary, struct elf_image *image)
{
	if (elf_image__has_changed(image)) {
		free(binary->fault);
		binary->fault = xasprintf("%s changed while it was being read", image->path);
	}
	elf_image__close_file(image);
}

void binary__load(struct binary *binary)
{
	const struct elf_image *named = binary->debug ?: binary->image;

	if (!binary__add_table(binary, named, SHT_SYMTAB))
		binary->fault = xasprintf("the symbol table of %s is corrupt", named->path);
	binary__add_table(binary, binary->image, SHT_DYNSYM);
	if (!elf_image__section_of_type(named, SHT_SYMTAB))
		go_table__load(&binary->functions, binary->image);
	symtab__finish(&binary->functions);
	plt__load(&binary->plt, &binary->plt_names, binary->image, &binary->functions);

	binary__close_file(binary, binary->image);
	if (binary->debug)
		binary__close_file(binary, binary->debug);
}

const struct symtab_entry *binary__find(const struct binary *binary, uint64_t address)
{
	return symtab__find(&binary->plt, address) ?: symtab__find(&binary->functions, address);
}

char *binary__other_names(const struct binary *binary, uint64_t address)
{
	const struct symtab_entry *aliases = binary->functions.aliases.items;
	CLEANUP(strlist__exit) struct strlist names = { 0 };

	for (size_t end = vector__count_up_to(&binary->functions.aliases, start, address);
	     end && aliases[end - 1].start == address; end--)
		strlist__add(&names, aliases[end - 1].name);
	return names.len ? strlist__join(&names, "\n") : NULL;
}

void binary__exit(struct binary *binary)
{
	elf_image__delete(binary->image);
	elf_image__delete(binary->debug);
	symtab__exit(&binary->functions);
	symtab__exit(&binary->plt);
	vector__exit(&binary->units);
	arena__exit(&binary->plt_names);
	free(binary->fault);
}
