/* SPDX-License-Identifier: GPL-2.0 */
/* ELF files that are compressed as a whole: kernel modules and MiniDebugInfo. */
#pragma once

#include "symbol/elf/elf-image.h"

/* As elf_image__open(), but unpacks NAME.ko.gz, NAME.ko.xz and NAME.ko.zst. */
int packed_elf__open(struct elf_image **image, const char *path, struct error *err);
/* The symbol table that is packed into @image's .gnu_debugdata, or NULL. */
struct elf_image *packed_elf__mini_debug_info(const struct elf_image *image);
