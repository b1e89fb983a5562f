/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the functions and source lines in one object of a recording, for a profile or for script.
 */
#pragma once

#include "symbol/dwarf/source.h"
#include "unwind/cfi.h"

struct object_namer {
	struct object object; /* A copy, since a machine's objects move. */
	const struct binary_finder *finder;
	struct dso *dso; /* Ask this for the function at an offset. */
	struct source *source;
	char *why_no_source; /* "CAUSE; REMEDY", once object_namer__source() has failed. */
};

/* Borrows @finder and the strings of @object. */
struct object_namer *object_namer__new(const struct object *object,
				       const struct binary_finder *finder);
void object_namer__delete(struct object_namer *namer); /* Accepts NULL. */
DEFINE_SCOPED(object_namer)

/* The object's debug information, which the first call opens. NULL if it has none. */
struct source *object_namer__source(struct object_namer *namer);
