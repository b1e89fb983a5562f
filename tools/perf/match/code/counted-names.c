// SPDX-License-Identifier: GPL-2.0
#include "match/code/counted-names.h"

#include <ctype.h>

#include "symbol/demangle/demangle.h"

#define DIGITS "0123456789"

/* What comes before a counter, in a readable name. */
static const char *const counter_prefixes[] = {
	")#", /* GCC: {lambda(int)#2} */
	"$_", /* Clang: $_1 */
	"{closure#", /* Rust */
	".func",     ".gowrap", ".deferwrap", "-range", /* Go */
};

static bool is_ocaml_name(const char *raw)
{
	const char *stamp = starts_with(raw, "caml") && isupper(raw[4]) ? strrchr(raw, '_') : NULL;

	return stamp && stamp[1] && !stamp[1 + strspn(stamp + 1, DIGITS)];
}

bool is_stamped_name(const char *raw)
{
	return is_ocaml_name(raw) && !strstr(raw, "fun_");
}

/* Spares most names the demangler. Ul and NC start a closure in mangled C++ and Rust. */
static bool may_have_counter(const char *raw)
{
	if (starts_with(raw, "_Z"))
		return strstr(raw, "Ul") || strstr(raw, "$_");
	if (starts_with(raw, "_R"))
		return strstr(raw, "NC");
	return strpbrk(raw, DIGITS) && (strpbrk(raw, "#$.") || is_ocaml_name(raw));
}

static bool ends_in_counter_prefix(const char *text, size_t len)
{
	for (size_t i = 0; i < ARRAY_SIZE(counter_prefixes); i++) {
		size_t own = strlen(counter_prefixes[i]);

		if (len >= own && !memcmp(text + len - own, counter_prefixes[i], own))
			return true;
	}
	return false;
}

static char *without_counters(const char *full)
{
	char *stem = xstrdup(full);
	size_t len = 0;

	for (const char *next = full; *next;) {
		if (!isdigit(*next) || !ends_in_counter_prefix(stem, len)) {
			stem[len++] = *next++;
			continue;
		}
		next += strspn(next, DIGITS);
		/* Go calls a closure within a closure main.func1.2. */
		while (*next == '.' && isdigit(next[1]))
			next += 1 + strspn(next + 1, DIGITS);
	}
	stem[len] = '\0';
	return stem;
}

struct counted_name counted_name__parse(struct rules *rules, const char *raw)
{
	if (is_ocaml_name(raw))
		return (struct counted_name){ xstrdup(raw),
					      xstrndup(raw, strrchr(raw, '_') - raw) };
	if (!may_have_counter(raw))
		return (struct counted_name){ 0 };

	CLEANUP(stem__exit) struct stem origin = rules__apply(rules, OF_FUNCTION, raw);
	AUTO_FREE char *full = demangle(origin.text, DEMANGLE_FULL) ?: xstrdup(origin.text);
	AUTO_FREE char *stem = without_counters(full);

	if (!strcmp(full, stem))
		return (struct counted_name){ 0 };
	return (struct counted_name){ steal(full), steal(stem) };
}

void counted_name__exit(struct counted_name *name)
{
	free(name->full);
	free(name->stem);
}
