/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which source files of several profiles are the same file, though two checkouts give it two paths.
 * It is, if the paths are equal; else if the base names are and it holds a function of the same
 * name; else if it is a script that was renamed; else if the paths differ just as those of such a
 * file do.
 */
#pragma once

#include "match/names.h"

/*
 * For each profile, an array that leads from the string id of a path in its innermost source
 * locations to a NAME_SRCFILE. That reads as the base name, with as many folders as it takes to
 * tell it from the others. The caller frees the arrays and their list.
 */
uint32_t **names__of_source_files(struct names *names);
