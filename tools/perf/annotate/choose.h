/* SPDX-License-Identifier: GPL-2.0 */
/* From what the user typed to one function. */
#pragma once

#include "annotate/annotate.h"

/*
 * Takes a name as a table shows it, without its signature or with it, or as the linker has it.
 * Returns the first table with such a row, and fills @target for the last side. If there is no such
 * function or several, returns NULL and says in @err what to type.
 */
const struct table *annotate_target__choose(struct annotate_target *target,
					    const struct result *result, const char *typed,
					    struct error *err);
