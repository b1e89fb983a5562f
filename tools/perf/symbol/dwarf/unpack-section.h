/* SPDX-License-Identifier: GPL-2.0 */
/* The compressed sections of DWARF. */
#pragma once

#include "symbol/elf/elf-image.h"

struct unpacked_section {
	void *bytes; /* The owner frees them. */
	size_t size;
	const char *fault; /* Why there are none, or NULL. */
};

bool elf_section__is_packed(const struct elf_section *section);
/* The contents of a packed section, unless they take more than @room bytes. */
struct unpacked_section elf_section__unpack(const struct elf_image *image,
					    const struct elf_section *section, uint64_t room);
/* Makes the contents safe to read, if they are DWARF's strings. */
void elf_section__bound_strings(const struct elf_section *section, void *bytes, size_t size);
