/* SPDX-License-Identifier: GPL-2.0 */
/* Names for the stubs through which a binary calls into others. */
#pragma once

#include "lib/arena.h"
#include "symbol/elf/elf-image.h"
#include "symbol/symtab.h"

/*
 * Fills and finishes @plt with a NAME@plt for each of @image's stubs, keeping the text in @names.
 * @functions names the ifuncs that stubs lead to.
 */
void plt__load(struct symtab *plt, struct arena *names, const struct elf_image *image,
	       const struct symtab *functions);
