// SPDX-License-Identifier: GPL-2.0
#include "symbol/demangle/demangle.h"

#include "lib/alloc.h"
#include "symbol/demangle/demanglers.h"

static char *demangle_bare(char *name, enum demangle_style style)
{
	if (starts_with(name, "_D"))
		return demangle_d(name);
	/* Rust goes first, because its older names are valid C++ names too. */
	return demangle_rust(name) ?: demangle_cplusplus(name, style == DEMANGLE_FULL);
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
