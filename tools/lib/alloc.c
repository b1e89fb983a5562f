// SPDX-License-Identifier: GPL-2.0
#include "lib/alloc.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGE_BLOCK = 4 << 20 };

void out_of_memory(void)
{
	/* Several threads may get here, and only one may call exit(). */
	static pthread_mutex_t first = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

	pthread_mutex_lock(&first);
	fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
	exit(2);
}

/* With huge pages, a large table takes fewer page faults, and its lookups miss the TLB less. */
static void *prefer_huge_pages(void *memory, size_t size)
{
	if (size >= LARGE_BLOCK && !getenv("NOTHP")) {
		size_t lead = (uintptr_t)memory % getpagesize();

		madvise((char *)memory - lead, lead + malloc_usable_size(memory), MADV_HUGEPAGE);
	}
	return memory;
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
	return prefer_huge_pages(allocated(calloc(count ?: 1, size)), count * size);
}

void *xreallocarray(void *memory, size_t count, size_t size)
{
	return prefer_huge_pages(allocated(reallocarray(memory, count ?: 1, size)), count * size);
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
