// SPDX-License-Identifier: GPL-2.0
#include "lib/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void error__printf(struct error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(err->message, sizeof(err->message), format, args);
	va_end(args);
}

void error__append(struct error *err, const char *format, ...)
{
	size_t len = strlen(err->message);
	va_list args;

	va_start(args, format);
	vsnprintf(err->message + len, sizeof(err->message) - len, format, args);
	va_end(args);
}

void error__printf_at(struct error *err, const char *path, uint64_t offset, const char *format, ...)
{
	char cause[sizeof(err->message)];
	va_list args;

	va_start(args, format);
	vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);
	error__printf(err, "%s: offset 0x%" PRIx64 ": %s", path, offset, cause);
}
