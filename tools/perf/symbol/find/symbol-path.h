/* SPDX-License-Identifier: GPL-2.0 */
/* The files and folders of --symbol-path, indexed when first asked. Any thread may use it. */
#pragma once

#include "lib/strlist.h"
#include "session/build-id.h"

struct symbol_path;

struct symbol_path *symbol_path__new(const struct strlist *roots); /* Borrows @roots. */
void symbol_path__delete(struct symbol_path *index); /* Accepts NULL. */
DEFINE_SCOPED(symbol_path)

/* The paths of the files with this build-id or base name: never NULL, even if @index is. */
const struct strlist *symbol_path__by_build_id(struct symbol_path *index,
					       const struct build_id *id);
const struct strlist *symbol_path__by_name(struct symbol_path *index, const char *name);
