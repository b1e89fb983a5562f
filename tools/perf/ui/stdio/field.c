// SPDX-License-Identifier: GPL-2.0
#include "ui/stdio/field.h"

#include "lib/alloc.h"
#include "lib/text.h"

#define USED_IN_ESCAPES "\\x0123456789abcdef"

/* The one that follows the field counts too: before "||", the last bar of "operator|" must go. */
static char *without_separator(const char *text, const char *separator)
{
	char *field = xasprintf("%s%s", text, separator), *kept = field;
	const char *rest = field, *end = field + strlen(text);

	while (rest < end) {
		const char *found = strstr(rest, separator);

		memmove(kept, rest, found - rest);
		kept += found - rest;
		if (found < end)
			*kept++ = '.';
		rest = found + strlen(separator);
	}
	*kept = '\0';
	return field;
}

void stdio__print_field(const char *text, const char *separator, FILE *out)
{
	AUTO_FREE char *field = NULL;

	if (separator && strchr(text, *separator))
		field = without_separator(text, separator);
	if (separator && strpbrk(separator, USED_IN_ESCAPES)) {
		AUTO_FREE char *escaped = text__printable(field ?: text, SIZE_MAX);

		free(field);
		field = without_separator(escaped, separator);
	}
	text__fputs(field ?: text, out);
}

void stdio__print_name_field(const char *name, const char *separator, FILE *out)
{
	/* A spreadsheet may trim blanks. A tab or CR is escaped, as every control character is. */
	char first = name[strspn(name, " ")];
	AUTO_FREE char *marked = first && strchr("=+-@\"'", first) ? xasprintf("'%s", name) : NULL;

	stdio__print_field(marked ?: name, separator, out);
}
