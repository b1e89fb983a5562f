// SPDX-License-Identifier: GPL-2.0
#include "symbol/demangle.h"

#include "lib/alloc.h"

#define LIBIBERTY_H /* Keeps out libiberty.h, whose names clash with ours. */
#include <libiberty/demangle.h>

/* libiberty's D demangler calls these. Its own pair would bring a second xcalloc() with it. */
void *xrealloc(void *memory, size_t size);
void *xmalloc(size_t size);

void *xrealloc(void *memory, size_t size)
{
	return xreallocarray(memory, size, 1);
}

void *xmalloc(size_t size)
{
	return xrealloc(NULL, size);
}

static char *demangle_bare(const char *name, enum demangle_style style)
{
	int flags = style == DEMANGLE_FULL ? DMGL_PARAMS | DMGL_ANSI : DMGL_NO_OPTS;

	if (starts_with(name, "_D"))
		return dlang_demangle(name, flags);
	/* Rust goes first, because its older names are valid C++ names too. */
	return rust_demangle(name, flags) ?: cplus_demangle_v3(name, flags);
}

char *demangle(const char *name, enum demangle_style style)
{
	AUTO_FREE char *bare = NULL;
	AUTO_FREE char *readable = NULL;

	if (name[0] != '_')
		return NULL;
	/* As in perf, a demangled name loses its @VERSION and keeps its @plt. */
	bare = xstrndup(name, strcspn(name, "@"));
	readable = demangle_bare(bare, style);
	return readable && ends_with(name, "@plt") ? xasprintf("%s@plt", readable) :
						     steal(readable);
}
