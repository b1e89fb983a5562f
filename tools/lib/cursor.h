/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Checked reads from bytes that came from a file. Overrun is sticky and reads then yield zero:
 * read the fields, then check once before using any.
 */
#pragma once

#include <byteswap.h>

#include "lib/macros.h"

struct cursor {
	const uint8_t *data;
	size_t size, pos; /* After an overrun, pos stays on the field that did not fit. */
	bool swap; /* The bytes are in the other byte order. */
	bool overrun;
};

static inline size_t cursor__left(const struct cursor *c)
{
	return c->overrun ? 0 : c->size - c->pos;
}

/* Steps over @size bytes and returns their address, or NULL if they are not all there. */
static inline const uint8_t *cursor__bytes(struct cursor *c, uint64_t size)
{
	if (unlikely(c->overrun || size > c->size - c->pos)) {
		c->overrun = true;
		return NULL;
	}
	c->pos += size;
	return c->data + c->pos - size;
}

/* The same for @count items of @size bytes, whatever the count. */
static inline const uint8_t *cursor__array(struct cursor *c, uint64_t count, size_t size)
{
	uint64_t total;

	return cursor__bytes(c, __builtin_mul_overflow(count, size, &total) ? UINT64_MAX : total);
}

/* load_u64() reads from an address that is known to be good; cursor__u64() checks and steps. */
#define DEFINE_CURSOR_READ(bits)                                                \
	static inline uint##bits##_t load_u##bits(const void *bytes, bool swap) \
	{                                                                       \
		uint##bits##_t value;                                           \
                                                                                \
		memcpy(&value, bytes, sizeof(value));                           \
		return unlikely(swap) ? bswap_##bits(value) : value;            \
	}                                                                       \
	static inline uint##bits##_t cursor__u##bits(struct cursor *c)          \
	{                                                                       \
		const uint8_t *bytes = cursor__bytes(c, (bits) / 8);            \
                                                                                \
		return bytes ? load_u##bits(bytes, c->swap) : 0;                \
	}

DEFINE_CURSOR_READ(16)
DEFINE_CURSOR_READ(32)
DEFINE_CURSOR_READ(64)

static inline uint8_t cursor__u8(struct cursor *c)
{
	const uint8_t *byte = cursor__bytes(c, 1);

	return byte ? *byte : 0;
}

/* Steps over @size bytes and returns a cursor on them alone. It inherits an overrun. */
static inline struct cursor cursor__slice(struct cursor *c, uint64_t size)
{
	const uint8_t *bytes = cursor__bytes(c, size);

	return (struct cursor){
		.data = bytes, .size = bytes ? size : 0, .swap = c->swap, .overrun = !bytes
	};
}

/* Steps over a string and its NUL. A string without one is an overrun, and yields "". */
static inline const char *cursor__string(struct cursor *c)
{
	size_t left = cursor__left(c);
	size_t len = left ? strnlen((const char *)c->data + c->pos, left) : 0;

	return (const char *)cursor__bytes(c, len + 1) ?: "";
}
