/* SPDX-License-Identifier: GPL-2.0 */
/* What the files that write a table's notes share. */
#pragma once

#include "table/changes.h"

struct note_writer {
	struct strlist *lines;
	const struct result *result;
	const struct table *table;
	const struct contrast *contrast; /* The one at hand, under -c change. */
	char suffix[24]; /* Follows its lines' titles, to tell more than two sides apart. */
};

/* Adds the line "TITLE: TEXT". */
PRINTF_LIKE(3, 4)
static inline void note(const struct note_writer *writer, const char *title, const char *format,
			...)
{
	va_list args;

	va_start(args, format);

	AUTO_FREE char *text = xvasprintf(format, args);

	va_end(args);
	strlist__printf(writer->lines, "%s%s: %s", title, writer->suffix, text);
}
