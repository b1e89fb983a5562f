/* SPDX-License-Identifier: GPL-2.0 */
/* An opened ELF file. It is read and never mapped, so that it may shrink without killing us. */
#pragma once

#include <gelf.h>

#include "lib/vector.h"
#include "session/build-id.h"
#include "symbol/file.h"

struct elf_section {
	Elf_Scn *scn;
	const char *name;
	GElf_Shdr header;
};

/* libelf reads on demand and takes no lock: once an image is shared, no call may use its @elf. */
struct elf_image {
	Elf *elf;
	char *path;
	struct file_id id; /* Zero for our own vdso. */
	uint64_t size; /* Unpacked, if the file is compressed. */
	struct build_id build_id;
	uint64_t entry;
	uint16_t machine;
	bool is_64_bit, swap;
	bool is_module; /* Not linked. Its sections of code get addresses as if loaded at 0. */
	VECTOR(GElf_Phdr) segments; /* The loaded ones that have bytes in the file. */
	VECTOR(struct elf_section) sections; /* By their index. */
	int fd;
	void *memory; /* Has the bytes, if no file does. */
};

int elf_image__open(struct elf_image **result, const char *path, struct error *err);
/* Takes over @bytes. NULL if they are not ELF. */
struct elf_image *elf_image__from_memory(const char *name, void *bytes, size_t size);
void elf_image__delete(struct elf_image *image); /* Accepts NULL. */
DEFINE_SCOPED(elf_image)

/* Call this between reading and closing. If the file has changed, we may have read two builds. */
bool elf_image__has_changed(const struct elf_image *image);
/* Gives up the descriptor. What has been read stays valid, and nothing more can be read. */
void elf_image__close_file(struct elf_image *image);

/* The first section of this name, type or topic; or NULL. */
const struct elf_section *elf_image__section(const struct elf_image *image, const char *name);
const struct elf_section *elf_image__section_of_type(const struct elf_image *image, uint32_t type);
const struct elf_section *elf_image__debug_section(const struct elf_image *image,
						   const char *topic);
/* False for a separate debug file. */
bool elf_image__has_code(const struct elf_image *image);

/* The address that the linker gave to the byte at @offset. False if it is not loaded. */
bool elf_image__address(const struct elf_image *image, uint64_t offset, uint64_t *address);
/* NULL if the file has no byte for @address. */
const GElf_Phdr *elf_image__segment_at(const struct elf_image *image, uint64_t address);
/* Copies up to @size bytes that are loaded at @address, and returns their number. */
size_t elf_image__read(const struct elf_image *image, uint64_t address, void *bytes, size_t size);
/* The same, from an offset in the file. */
size_t elf_image__read_at(const struct elf_image *image, uint64_t offset, void *bytes, size_t size);

/* "info" for .debug_info, and for .zdebug_info, its older compressed form. NULL if not DWARF. */
const char *elf_section__debug_topic(const struct elf_section *section);
bool elf_section__is_plt(const struct elf_section *section);

/* Cuts every string down to MAX_NAME_LENGTH, and ends the last. libdw 0.188 takes that on trust. */
void string_table__bound(char *table, size_t size);

/* The section's contents, in our byte order or as they are in the file. NULL if it is damaged. */
Elf_Data *elf_section__data(const struct elf_section *section);
Elf_Data *elf_section__raw_data(const struct elf_section *section);

/* For a @message of libelf's or libdw's: that memory ran out says nothing about a file. */
void exit_if_out_of_memory(const char *message);
