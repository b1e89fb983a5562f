// SPDX-License-Identifier: GPL-2.0
#include "symbol/demangle/demangle.h"

#include <ctype.h>
#include <setjmp.h>

#include "lib/alloc.h"
#include "symbol/limits.h"

#define LIBIBERTY_H /* Keeps out libiberty.h, whose names clash with ours. */
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h> /* Where Fedora has it. */
#endif

/* libiberty limits the length of a C++ name and the depth of a Rust name, but not those of D. */
enum { MAX_D_LENGTH = 4096 };

typedef int demangler_fn(const char *name, int options, demangle_callbackref append, void *context);

struct demangled_text {
	jmp_buf too_long;
	size_t length;
	char text[MAX_NAME_LENGTH];
};

/* libiberty's callbacks have no result with which to stop the demangler. */
static void demangled_text__append(const char *text, size_t length, void *context)
{
	struct demangled_text *output = context;

	if (length > sizeof(output->text) - output->length)
		longjmp(output->too_long, 1);
	memcpy(output->text + output->length, text, length);
	output->length += length;
}

/* A name refers back to its own parts, so nested templates can expand to gigabytes. */
static char *demangle_with(demangler_fn *demangler, const char *name, int options)
{
	struct demangled_text output;

	output.length = 0;
	if (setjmp(output.too_long))
		return NULL;
	if (!demangler(name, options, demangled_text__append, &output))
		return NULL;
	return xstrndup(output.text, output.length);
}

static char *demangle_d(const char *name)
{
	AUTO_FREE char *readable =
		strlen(name) <= MAX_D_LENGTH ? dlang_demangle(name, DMGL_NO_OPTS) : NULL;

	return readable && strlen(readable) <= MAX_NAME_LENGTH ? steal(readable) : NULL;
}

static bool is_ocaml_symbol(const char *name)
{
	return starts_with(name, "caml") && isupper((unsigned char)name[strlen("caml")]);
}

/* The character that $2b stands for, or 0. OCaml 5 also puts a $ after a module, as in A$add. */
static char ocaml_escape_at(const char *text)
{
	if (text[0] != '$' || text[1] < '2' || text[1] > '7' || !isxdigit((unsigned char)text[2]))
		return 0;
	return (char)strtol((char[]){ text[1], text[2], '\0' }, NULL, 16);
}

/* Stdlib.List.map_154 for camlStdlib__List__map_154. */
static char *demangle_ocaml(const char *name)
{
	char *readable = xstrdup(name), *to = readable;

	for (const char *from = name + strlen("caml"); *from; to++) {
		if (starts_with(from, "__")) {
			*to = '.';
			from += strlen("__");
		} else if (ocaml_escape_at(from)) {
			*to = ocaml_escape_at(from);
			from += strlen("$2b");
		} else {
			*to = *from++;
		}
	}
	*to = '\0';
	return readable;
}

static char *demangle_bare(const char *name, enum demangle_style style)
{
	int options = style == DEMANGLE_FULL ? DMGL_PARAMS | DMGL_ANSI : DMGL_NO_OPTS;

	if (starts_with(name, "_D"))
		return demangle_d(name);

	/* Rust goes first, because its older names are valid C++ names too. */
	char *readable = demangle_with(rust_demangle_callback, name, DMGL_NO_OPTS);

	return readable ?: demangle_with(cplus_demangle_v3_callback, name, options);
}

char *demangle(const char *name, enum demangle_style style)
{
	AUTO_FREE char *bare = NULL;
	AUTO_FREE char *readable = NULL;

	if (is_ocaml_symbol(name))
		return strlen(name) <= MAX_NAME_LENGTH ? demangle_ocaml(name) : NULL;
	if (name[0] != '_')
		return NULL;
	/* As in perf, a demangled name loses its @VERSION and keeps its @plt. */
	bare = xstrndup(name, strcspn(name, "@"));
	readable = demangle_bare(bare, style);
	if (readable && ends_with(name, "@plt"))
		return xasprintf("%s@plt", readable);
	return steal(readable);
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
