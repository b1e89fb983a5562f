/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the sections of DWARF, compressed or not. */
#pragma once

#include "symbol/elf/elf-image.h"

struct unpacked_section {
	void *bytes; /* The owner frees them. */
	size_t size;
	const char *fault; /* Why there are none, or NULL. */
};

/* The contents of a section. A compressed one is refused if they take more than @room bytes. */
struct unpacked_section elf_section__unpack(const struct elf_image *image,
					    const struct elf_section *section, uint64_t room);
