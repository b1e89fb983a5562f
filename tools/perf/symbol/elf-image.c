// SPDX-License-Identifier: GPL-2.0
#include "symbol/elf-image.h"

#include <unistd.h>

#include "lib/cursor.h"

static const uint8_t *note_field(struct cursor *notes, uint32_t size)
{
	return cursor__array(notes, ((uint64_t)size + 3) / 4, 4);
}

struct build_id build_id__from_notes(const void *notes, size_t size)
{
	struct cursor c = { .data = notes, .size = size };

	while (cursor__left(&c)) {
		uint32_t owner_size = cursor__u32(&c);
		uint32_t value_size = cursor__u32(&c);
		uint32_t type = cursor__u32(&c);
		const uint8_t *owner = note_field(&c, owner_size);
		const uint8_t *value = note_field(&c, value_size);

		if (owner && value && type == NT_GNU_BUILD_ID &&
		    owner_size == sizeof(ELF_NOTE_GNU) && !memcmp(owner, ELF_NOTE_GNU, owner_size))
			return build_id__from(value, value_size);
	}
	return (struct build_id){ 0 };
}

static void elf_image__read_notes(struct elf_image *image, uint64_t offset, uint64_t size)
{
	Elf_Data *notes;

	if (image->build_id.size)
		return;
	/* libelf puts the notes' headers in our byte order. */
	notes = elf_getdata_rawchunk(image->elf, (int64_t)offset, size, ELF_T_NHDR);
	if (notes)
		image->build_id = build_id__from_notes(notes->d_buf, notes->d_size);
}

static void elf_image__read_sections(struct elf_image *image)
{
	struct elf_section section;
	size_t names = SHN_UNDEF;

	elf_getshdrstrndx(image->elf, &names);
	while ((section.scn = elf_getscn(image->elf, image->sections.len)) &&
	       gelf_getshdr(section.scn, &section.header)) {
		section.name = elf_strptr(image->elf, names, section.header.sh_name) ?: "";
		vector__push(&image->sections, section);
		if (section.header.sh_type == SHT_NOTE)
			elf_image__read_notes(image, section.header.sh_offset,
					      section.header.sh_size);
	}
}

static void elf_image__read_segments(struct elf_image *image)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && segment.p_filesz)
			vector__push(&image->segments, segment);
		else if (segment.p_type == PT_NOTE)
			elf_image__read_notes(image, segment.p_offset, segment.p_filesz);
	}
}

/*
 * The kernel puts a module's sections of code one after another, but for those that it drops after
 * initialization. It sizes a PLT as it sees fit, so nothing after one has a known place.
 */
static void elf_image__lay_out_module(struct elf_image *image)
{
	uint64_t end = 0;
	bool after_plt = false;

	vector__for_each(&image->sections, section) {
		GElf_Shdr *header = &section->header;
		uint64_t alignment = header->sh_addralign ?: 1;

		if (!(header->sh_flags & SHF_EXECINSTR))
			continue;
		after_plt |= starts_with(section->name, ".plt");
		if (after_plt || starts_with(section->name, ".init"))
			header->sh_size = 0;
		else
			end = (end + alignment - 1) / alignment * alignment;
		header->sh_addr = end;
		end += header->sh_size;
	}
}

/* Takes over what @source holds. NULL if that is not ELF. */
static struct elf_image *elf_image__new(struct elf_image source, const char *path)
{
	SCOPED(elf_image) image = xcalloc(1, sizeof(*image));
	GElf_Ehdr header;

	*image = source;
	if (!gelf_getehdr(image->elf, &header))
		return NULL;
	image->path = xstrdup(path);
	image->machine = header.e_machine;
	image->is_module = header.e_type == ET_REL;
	elf_image__read_sections(image);
	elf_image__read_segments(image);
	if (image->is_module)
		elf_image__lay_out_module(image);
	return steal(image);
}

int elf_image__open(struct elf_image **image, const char *path, struct error *err)
{
	struct elf_image source = { 0 };

	source.fd = open_regular_file(path, &source.id, err);
	if (source.fd < 0)
		return source.fd;
	source.elf = elf_begin(source.fd, ELF_C_READ, NULL);
	*image = elf_image__new(source, path);
	return *image ? 0 : error__set(err, -ENOEXEC, "%s: not an ELF file", path);
}

struct elf_image *elf_image__from_memory(const char *name, const void *bytes, size_t size)
{
	struct elf_image source = { .fd = -1, .memory = memcpy(xcalloc(1, size), bytes, size) };

	source.elf = elf_memory(source.memory, size);
	return elf_image__new(source, name);
}

void elf_image__close_file(struct elf_image *image)
{
	if (image->fd < 0)
		return;
	elf_cntl(image->elf, ELF_C_FDDONE);
	close(image->fd);
	image->fd = -1;
}

void elf_image__delete(struct elf_image *image)
{
	if (!image)
		return;
	elf_image__close_file(image);
	elf_end(image->elf);
	vector__exit(&image->segments);
	vector__exit(&image->sections);
	free(image->memory);
	free(image->path);
	free(image);
}

const struct elf_section *elf_image__section(const struct elf_image *image, const char *name)
{
	vector__for_each(&image->sections, section) {
		if (!strcmp(section->name, name))
			return section;
	}
	return NULL;
}

const struct elf_section *elf_image__section_of_type(const struct elf_image *image, uint32_t type)
{
	vector__for_each(&image->sections, section) {
		if (section->header.sh_type == type)
			return section;
	}
	return NULL;
}

bool elf_image__has_code(const struct elf_image *image)
{
	vector__for_each(&image->sections, section) {
		if (section->header.sh_flags & SHF_EXECINSTR)
			return section->header.sh_type != SHT_NOBITS;
	}
	return image->segments.len;
}

bool elf_image__address(const struct elf_image *image, uint64_t offset, uint64_t *address)
{
	vector__for_each(&image->segments, segment) {
		if (offset - segment->p_offset < segment->p_filesz) {
			*address = offset - segment->p_offset + segment->p_vaddr;
			return true;
		}
	}
	return false;
}
