/* SPDX-License-Identifier: GPL-2.0 */
/* Hands libdw some of a file's sections. Left alone, it would read and unpack all that it knows. */
#pragma once

#include <elfutils/libdw.h>

#include "symbol/dsos.h"

/*
 * The DWARF in the sections with these @topics, up to a NULL. It borrows @image, whose file may
 * then be closed, and @dsos. On failure, returns NULL and says why in *@fault.
 */
Dwarf *elf_image__begin_dwarf(struct elf_image *image, const char *const *topics, struct dsos *dsos,
			      const char **fault);
