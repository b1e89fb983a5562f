/* SPDX-License-Identifier: GPL-2.0 */
/* What the symbol of an inlined function would be called, if it had one. */
#pragma once

#include "symbol/dwarf/dwarf-scopes.h"

/* The entry that first declared what @die describes. It may be in another unit. */
Dwarf_Die die__declaration(Dwarf_Die *die);
/* Mangled. NULL in C, and from gcc for what is local to a unit. */
const char *die__linkage_name(Dwarf_Die *die);
bool die__is_external(Dwarf_Die *die);
/* ns::type::function, as the demangler spells it. @scopes are those of @declaration. Free it. */
char *die__qualified_name(Dwarf_Die *declaration, const struct scopes *scopes);
