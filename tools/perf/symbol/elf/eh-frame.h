/* SPDX-License-Identifier: GPL-2.0 */
/* Where functions begin and end, from the unwinding tables that stripping leaves in place. */
#pragma once

#include "symbol/elf/elf-image.h"
#include "symbol/symtab.h"

/* Fills and finishes @extents with an entry named "" for each range in @image's .eh_frame. */
void eh_frame__load(struct symtab *extents, const struct elf_image *image);
