// SPDX-License-Identifier: GPL-2.0
#include "symbol/elf/elf-image.h"

#include <elfutils/libdwelf.h>
#include <unistd.h>

#include "symbol/limits.h"

/* What libelf would copy into memory for this part of the file. */
static uint64_t elf_image__bytes_in(const struct elf_image *image, uint64_t offset, uint64_t size)
{
	return offset <= image->size && size <= image->size - offset ? size : 0;
}

/* libelf copies each section that is read, so those that overlap could fill any memory. */
static const char *elf_image__read_sections(struct elf_image *image)
{
	struct elf_section section = { .name = "" };
	const GElf_Shdr *header = &section.header;
	size_t names = SHN_UNDEF;
	uint64_t total = 0;

	while ((section.scn = elf_getscn(image->elf, image->sections.len)) &&
	       gelf_getshdr(section.scn, &section.header)) {
		/* If one is damaged, libelf would try to unpack it again for each name. */
		if (header->sh_type == SHT_STRTAB && header->sh_flags & SHF_COMPRESSED)
			return "a table of names is compressed";
		if (header->sh_type != SHT_NOBITS)
			total += elf_image__bytes_in(image, header->sh_offset, header->sh_size);
		vector__push(&image->sections, section);
	}
	if (total / 2 > image->size)
		return "its sections overlap";
	elf_getshdrstrndx(image->elf, &names);
	vector__for_each(&image->sections, each)
		each->name = elf_strptr(image->elf, names, each->header.sh_name) ?: "";
	return NULL;
}

static const char *elf_image__read_segments(struct elf_image *image)
{
	GElf_Phdr segment;
	uint64_t notes = 0;

	for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && segment.p_filesz)
			vector__push(&image->segments, segment);
		else if (segment.p_type == PT_NOTE)
			notes += elf_image__bytes_in(image, segment.p_offset, segment.p_filesz);
	}
	return notes > image->size ? "its notes overlap" : NULL;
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

/* Older versions of perf inject --jit write a program header that is too short, or none. */
static void elf_image__load_text_by_section(struct elf_image *image)
{
	const struct elf_section *section = elf_image__section(image, ".text");
	const GElf_Shdr *text = section ? &section->header : NULL;

	if (!text || text->sh_type != SHT_PROGBITS || !text->sh_size ||
	    elf_image__segment_at(image, text->sh_addr + text->sh_size - 1))
		return;
	vector__insert(&image->segments, 0,
		       { .p_type = PT_LOAD,
			 .p_flags = PF_R | PF_X,
			 .p_offset = text->sh_offset,
			 .p_vaddr = text->sh_addr,
			 .p_filesz = text->sh_size,
			 .p_memsz = text->sh_size });
}

/* Fills in all that follows from @image->elf. Returns NULL, or why the file is of no use. */
static const char *elf_image__read_headers(struct elf_image *image)
{
	const void *build_id;
	const char *fault;
	GElf_Ehdr header;
	ssize_t size;

	if (!gelf_getehdr(image->elf, &header)) {
		exit_if_out_of_memory(elf_errmsg(-1));
		return "not an ELF file";
	}
	image->machine = header.e_machine;
	image->entry = header.e_entry;
	image->is_64_bit = header.e_ident[EI_CLASS] == ELFCLASS64;
	image->swap = (header.e_ident[EI_DATA] == ELFDATA2MSB) != (BYTE_ORDER == BIG_ENDIAN);
	image->is_module = header.e_type == ET_REL;
	fault = elf_image__read_sections(image) ?: elf_image__read_segments(image);
	if (fault)
		return fault;
	size = dwelf_elf_gnu_build_id(image->elf, &build_id);
	if (size > 0)
		image->build_id = build_id__from(build_id, size);
	if (image->is_module)
		elf_image__lay_out_module(image);
	else
		elf_image__load_text_by_section(image);
	return NULL;
}

int elf_image__open(struct elf_image **result, const char *path, struct error *err)
{
	SCOPED(elf_image) image = xcalloc(1, sizeof(*image));
	const char *fault;

	image->fd = open_regular_file(path, &image->id, err);
	if (image->fd < 0)
		return image->fd;
	image->path = xstrdup(path);
	image->size = image->id.size;
	/* The files in /proc have no size, and to read some of them is to drain them. */
	if (image->size)
		image->elf = elf_begin(image->fd, ELF_C_READ, NULL);
	fault = elf_image__read_headers(image);
	if (fault)
		return error__set(err, -ENOEXEC, "%s: %s", path, fault);
	*result = steal(image);
	return 0;
}

struct elf_image *elf_image__from_memory(const char *name, void *bytes, size_t size)
{
	SCOPED(elf_image) image = xcalloc(1, sizeof(*image));

	*image = (struct elf_image){ .elf = elf_memory(bytes, size),
				     .path = xstrdup(name),
				     .size = size,
				     .fd = -1,
				     .memory = bytes };
	return elf_image__read_headers(image) ? NULL : steal(image);
}

bool elf_image__has_changed(const struct elf_image *image)
{
	return image->fd >= 0 && file_id__is_outdated(&image->id, image->fd);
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

const struct elf_section *elf_image__debug_section(const struct elf_image *image, const char *topic)
{
	vector__for_each(&image->sections, section) {
		if (!strcmp(elf_section__debug_topic(section) ?: "", topic))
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

const GElf_Phdr *elf_image__segment_at(const struct elf_image *image, uint64_t address)
{
	vector__for_each(&image->segments, segment) {
		if (address - segment->p_vaddr < segment->p_filesz)
			return segment;
	}
	return NULL;
}

/* elf_getdata_rawchunk() would keep every piece, and search them all at each call. */
size_t elf_image__read_at(const struct elf_image *image, uint64_t offset, void *bytes, size_t size)
{
	size_t done = 0;
	ssize_t got;

	size = elf_image__bytes_in(image, offset, size);
	if (image->memory && size) {
		memcpy(bytes, (char *)image->memory + offset, size);
		return size;
	}
	/* One call reads at most 2 GiB. */
	while (done < size && (got = pread(image->fd, (char *)bytes + done, size - done,
					   (off_t)(offset + done))) > 0)
		done += got;
	return done;
}

size_t elf_image__read(const struct elf_image *image, uint64_t address, void *bytes, size_t size)
{
	const GElf_Phdr *segment = elf_image__segment_at(image, address);

	if (!segment)
		return 0;

	uint64_t distance = address - segment->p_vaddr;

	return elf_image__read_at(image, segment->p_offset + distance, bytes,
				  min(size, segment->p_filesz - distance));
}

static Elf_Data *unless_out_of_memory(Elf_Data *data)
{
	if (!data)
		exit_if_out_of_memory(elf_errmsg(-1));
	return data;
}

Elf_Data *elf_section__data(const struct elf_section *section)
{
	return unless_out_of_memory(elf_getdata(section->scn, NULL));
}

Elf_Data *elf_section__raw_data(const struct elf_section *section)
{
	return unless_out_of_memory(elf_rawdata(section->scn, NULL));
}

const char *elf_section__debug_topic(const struct elf_section *section)
{
	if (starts_with(section->name, ".debug_") || starts_with(section->name, ".zdebug_"))
		return strchr(section->name, '_') + 1;
	return NULL;
}

bool elf_section__is_plt(const struct elf_section *section)
{
	return section->header.sh_type == SHT_PROGBITS &&
	       (starts_with(section->name, ".plt") || !strcmp(section->name, ".iplt"));
}

void string_table__bound(char *table, size_t size)
{
	if (!table || !size)
		return;
	table[size - 1] = '\0';
	for (char *name = table; table + size - name > MAX_NAME_LENGTH; name++) {
		name = memrchr(name, '\0', MAX_NAME_LENGTH) ?: name + MAX_NAME_LENGTH;
		*name = '\0';
	}
}

void exit_if_out_of_memory(const char *message)
{
	if (!strcmp(message, "out of memory"))
		out_of_memory();
}
