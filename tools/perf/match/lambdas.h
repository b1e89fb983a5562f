/* SPDX-License-Identifier: GPL-2.0 */
/*
 * gcc gives no mangled name to a lambda, or to a template's instance for one, and spells them as no
 * demangler does. But it spells them alike in a build that did not inline them, which has a symbol.
 */
#pragma once

#include "match/names.h"

/* Gives each such inlined function that symbol, unless either could be one of several. */
void names__adopt_symbols(struct names *names);
