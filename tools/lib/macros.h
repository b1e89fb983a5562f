/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

/* A member that keeps what different threads write out of each other's cache lines. */
#define CACHE_PADDING char cache_padding[128]

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define PRINTF_LIKE(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

#define min(a, b)                     \
	({                            \
		__auto_type a_ = (a); \
		__auto_type b_ = (b); \
		a_ < b_ ? a_ : b_;    \
	})

#define max(a, b)                     \
	({                            \
		__auto_type c_ = (a); \
		__auto_type d_ = (b); \
		c_ > d_ ? c_ : d_;    \
	})

/* -1, 0 or 1, as qsort() wants it. */
#define compare(a, b) (((a) > (b)) - ((a) < (b)))

/* SCOPED(hists) hists = hists__new(); calls hists__delete() when the variable leaves its scope. */
#define SCOPED(type) __attribute__((cleanup(type##__cleanup))) struct type *
#define DEFINE_SCOPED(type)                                      \
	static inline void type##__cleanup(struct type **object) \
	{                                                        \
		type##__delete(*object);                         \
	}

/* For a struct held by value: CLEANUP(pool__exit) struct pool pool = { 0 }; */
#define CLEANUP(function) __attribute__((cleanup(function)))

/* Takes a pointer out of a scoped variable, so that it outlives the scope. */
#define steal(pointer)                           \
	({                                       \
		__auto_type stolen_ = (pointer); \
		(pointer) = NULL;                \
		stolen_;                         \
	})

static inline bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

static inline bool ends_with(const char *text, const char *suffix)
{
	size_t len = strlen(text), suffix_len = strlen(suffix);

	return len >= suffix_len && !strcmp(text + len - suffix_len, suffix);
}
