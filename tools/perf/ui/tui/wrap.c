// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/wrap.h"

#include <newt.h>

#include "lib/alloc.h"
#include "lib/text.h"

#define MIN_WIDTH 16UL
/* libnewt measures all that is left for each line, so a very long text is given to it in pieces. */
#define LINES_AT_ONCE 20

void text__wrap(const char *text, size_t width, size_t enough, struct strlist *lines)
{
	AUTO_FREE char *escaped = text__printable(text, SIZE_MAX);
	const char *rest = escaped;

	width = max(width, MIN_WIDTH);
	do {
		AUTO_FREE char *piece = text__printable(rest, LINES_AT_ONCE * width);
		AUTO_FREE char *wrapped = allocated(newtReflowText(piece, width, 0, 0, NULL, NULL));
		char *line = wrapped;

		do
			strlist__add(lines, strsep(&line, "\n"));
		while (line && *line);
		rest += strlen(piece);
	} while (*rest && lines->len <= enough);
}
