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

/* libelf reads on demand, so calls that take @elf or a section need a lock once it is shared. */
struct elf_image {
	Elf *elf;
	char *path;
	struct file_id id; /* Zero for our own vdso. */
	struct build_id build_id;
	uint16_t machine;
	bool is_module; /* Not linked. Its sections of code get addresses as if loaded at 0. */
	VECTOR(GElf_Phdr) segments; /* The loaded ones that have bytes in the file. */
	VECTOR(struct elf_section) sections; /* By their index. */
	int fd;
	void *memory;
};

int elf_image__open(struct elf_image **image, const char *path, struct error *err);
/* Copies @bytes. NULL if they are not ELF. */
struct elf_image *elf_image__from_memory(const char *name, const void *bytes, size_t size);
void elf_image__delete(struct elf_image *image); /* Accepts NULL. */
DEFINE_SCOPED(elf_image)

/* Gives up the descriptor. What has been read stays valid, and nothing more can be read. */
void elf_image__close_file(struct elf_image *image);

/* The first section of this name or type, or NULL. */
const struct elf_section *elf_image__section(const struct elf_image *image, const char *name);
const struct elf_section *elf_image__section_of_type(const struct elf_image *image, uint32_t type);
/* False for a separate debug file. */
bool elf_image__has_code(const struct elf_image *image);
/* The address that the linker gave to the byte at @offset. False if it is not loaded. */
bool elf_image__address(const struct elf_image *image, uint64_t offset, uint64_t *address);

/* The build-id in a run of ELF notes in our byte order; none if there is no such note. */
struct build_id build_id__from_notes(const void *notes, size_t size);
