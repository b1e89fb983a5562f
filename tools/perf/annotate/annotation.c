// SPDX-License-Identifier: GPL-2.0
#include "annotate/annotation.h"

void annotation__note(struct annotation *annotation, const char *format, ...)
{
	AUTO_FREE char *note = NULL;
	va_list args;

	va_start(args, format);
	note = xvasprintf(format, args);
	va_end(args);
	if (!strlist__has(&annotation->notes, note))
		strlist__add(&annotation->notes, note);
}
