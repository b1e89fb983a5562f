/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A file's DWARF, with the other files that it refers to. Left alone, libdw would open those by
 * whatever path the DWARF gives, be it a FIFO or another build.
 */
#pragma once

#include <elfutils/libdw.h>

#include "symbol/dso.h"

struct dwarf_file {
	Dwarf *dwarf;
	struct elf_image *image;
	char *real_path; /* Without links. Its relative paths start from there. */
	struct dwarf_file *alt; /* What dwz moved out of it. */
	Dwarf *detached; /* The file of the latest split unit. In a package, all have the same. */
};

/* Takes over @image. @symfs may be NULL. Errors here and below read "CAUSE; REMEDY". */
struct dwarf_file *dwarf_file__new(struct dsos *dsos, struct elf_image *image, const char *symfs,
				   struct error *err);
void dwarf_file__delete(struct dwarf_file *file); /* Accepts NULL. */
DEFINE_SCOPED(dwarf_file)

/* The unit in a .dwo file that @skeleton stands for. */
int dwarf_file__split_unit(struct dwarf_file *file, Dwarf_Die *skeleton, Dwarf_Die *split,
			   struct error *err);
/* Fills the error from @cause, and returns -EBADMSG. */
int dwarf_file__corrupt(const struct dwarf_file *file, const char *cause, struct error *err);

/* NULL if neither @die nor a declaration that it completes has this attribute. */
static inline const char *die__string(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}
