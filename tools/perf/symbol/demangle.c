// SPDX-License-Identifier: GPL-2.0
#include "symbol/demangle.h"

#include <setjmp.h>

#include "lib/alloc.h"
#include "symbol/limits.h"

#define LIBIBERTY_H /* Keeps out libiberty.h, whose names clash with ours. */
#include <libiberty/demangle.h>

/*
 * A mangled name refers back to its own parts, so a few hundred bytes can stand for more text than
 * fits in any memory. libiberty bounds only the depth of its recursion, and for D not even that.
 */
enum { MAX_D_LENGTH = 4096, MAX_D_MEMORY = 16 << 20 };

/* The D name that this thread is demangling. The allocator is all that we see of the work. */
static _Thread_local struct {
	char *mangled;
	size_t length, allocated;
} d_name;

/* libiberty's D demangler calls these. Its own pair would bring a second xcalloc() with it. */
void *xrealloc(void *memory, size_t size);
void *xmalloc(size_t size);

void *xrealloc(void *memory, size_t size)
{
	/* Finding its input at an end, the demangler frees what it has and fails. */
	d_name.allocated += size;
	if (d_name.mangled && d_name.allocated > MAX_D_MEMORY)
		memset(steal(d_name.mangled), 0, d_name.length);
	return xreallocarray(memory, size, 1);
}

void *xmalloc(size_t size)
{
	return xrealloc(NULL, size);
}

/* May wipe @name. */
static char *demangle_d(char *name, int flags)
{
	AUTO_FREE char *readable = NULL;

	d_name = (typeof(d_name)){ name, strlen(name), 0 };
	if (d_name.length <= MAX_D_LENGTH)
		readable = dlang_demangle(name, flags);
	if (!steal(d_name.mangled) || !readable || strlen(readable) > MAX_NAME_LENGTH)
		return NULL;
	return steal(readable);
}

struct output {
	jmp_buf too_long;
	size_t length;
	char text[MAX_NAME_LENGTH];
};

static void output__append(const char *text, size_t length, void *context)
{
	struct output *output = context;

	if (length > sizeof(output->text) - output->length)
		longjmp(output->too_long, 1);
	memcpy(output->text + output->length, text, length);
	output->length += length;
}

/* The demanglers that take a callback work on the stack, so it is safe to jump out of them. */
static char *demangle_with(typeof(&rust_demangle_callback) demangler, const char *name, int flags)
{
	struct output output;

	output.length = 0;
	if (setjmp(output.too_long))
		return NULL;
	return demangler(name, flags, output__append, &output) ?
		       xstrndup(output.text, output.length) :
		       NULL;
}

static char *demangle_bare(char *name, enum demangle_style style)
{
	int flags = style == DEMANGLE_FULL ? DMGL_PARAMS | DMGL_ANSI : DMGL_NO_OPTS;

	if (starts_with(name, "_D"))
		return demangle_d(name, flags);
	/* Rust goes first, because its older names are valid C++ names too. */
	return demangle_with(rust_demangle_callback, name, flags) ?:
		       demangle_with(cplus_demangle_v3_callback, name, flags);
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

/* Going back from @end, the first of @stops outside all brackets; or NULL. */
static const char *find_outside_brackets(const char *start, const char *end, const char *stops)
{
	for (int depth = 0; end-- > start;) {
		depth += (*end == ')' || *end == '>') - (*end == '(' || *end == '<');
		if (!depth && strchr(stops, *end))
			return end;
	}
	return NULL;
}

char *without_signature(const char *readable)
{
	const char *close = strrchr(readable, ')'), *colon = strchr(readable, ':');
	const char *open, *blank;

	/* A lone colon follows a JIT's prefix, as in RegExp:(a|b). */
	if (!close || (colon && colon[1] != ':') ||
	    (close[1] && !starts_with(close, ") const") && !starts_with(close, ") &")))
		return NULL;
	open = find_outside_brackets(readable, close + 1, "(");
	if (!open || open == readable || open[-1] == ' ')
		return NULL;

	AUTO_FREE char *name = xstrndup(readable, open - readable);

	if (strstr(name, "operator"))
		return ends_with(name, "operator") ? NULL : steal(name);
	blank = find_outside_brackets(readable, open, " ");
	return blank ? xstrndup(blank + 1, open - blank - 1) : steal(name);
}

bool is_rust_symbol(const char *name)
{
	const size_t hash_length = strlen("17h0123456789abcdefE");
	size_t len;

	if (!starts_with(name, "_ZN"))
		return starts_with(name, "_RN") || starts_with(name, "_RI");
	len = strlen(name);
	return len > hash_length && starts_with(name + len - hash_length, "17h");
}

bool is_external_symbol(const char *name)
{
	if (!starts_with(name, "_Z") || strstr(name, "_GLOBAL__N"))
		return false;
	/* An L before the length of a name marks it static. */
	for (const char *mark = name; (mark = strchr(mark, 'L')); mark++)
		if (mark[1] >= '1' && mark[1] <= '9')
			return false;
	return true;
}
