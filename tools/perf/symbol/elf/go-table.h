/* SPDX-License-Identifier: GPL-2.0 */
/* .gopclntab, from which Go's runtime prints stack traces. Stripping leaves it in place. */
#pragma once

#include "symbol/elf/elf-image.h"
#include "symbol/symtab.h"

/* Adds the table's functions, if @image has one. Their names borrow from @image. */
void go_table__load(struct symtab *functions, const struct elf_image *image);
