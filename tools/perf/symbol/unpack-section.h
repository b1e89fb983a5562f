/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "symbol/elf-image.h"

/* The contents of a SHF_COMPRESSED section. */
struct unpacked_section {
	void *bytes; /* The owner frees them. */
	size_t size;
	const char *fault; /* Why there are none, or NULL. */
};

struct unpacked_section elf_section__unpack(const struct elf_image *image,
					    const struct elf_section *section);
