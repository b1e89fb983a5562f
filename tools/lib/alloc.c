// SPDX-License-Identifier: GPL-2.0
#include "lib/alloc.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>

void out_of_memory(void)
{
	/* Several threads may get here, and only one may call exit(). */
	static pthread_mutex_t first = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

	pthread_mutex_lock(&first);
	fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
	exit(2);
}

void *xmalloc(size_t size)
{
	return xreallocarray(NULL, size, 1);
}

void *xrealloc(void *memory, size_t size)
{
	return xreallocarray(memory, size, 1);
}

void *xcalloc(size_t count, size_t size)
{
	return allocated(calloc(count ?: 1, size));
}

void *xcalloc_table(size_t count, size_t size)
{
	void *table = xreallocarray(NULL, count, size);

	explicit_bzero(table, count * size); /* The compiler would make a memset() into calloc(). */
	return table;
}

void *xreallocarray(void *memory, size_t count, size_t size)
{
	return allocated(reallocarray(memory, count ?: 1, size));
}

char *xstrdup(const char *text)
{
	return allocated(strdup(text));
}

char *xstrndup(const char *text, size_t len)
{
	return allocated(strndup(text, len));
}

char *xvasprintf(const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0)
		out_of_memory();
	return text;
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	return text;
}
