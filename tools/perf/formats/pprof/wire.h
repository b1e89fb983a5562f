/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The wire format of protocol buffers, for samples. They are most of a profile, and protobuf-c
 * would hold them all at once, in ten times their size. It is left with the other messages.
 */
#pragma once

#include <endian.h>

#include "lib/cursor.h"

enum wire_type { WIRE_VARINT, WIRE_FIXED64, WIRE_BYTES, WIRE_FIXED32 = 5 };

enum { MAX_VARINT_SIZE = 10 };

#define WIRE_TAG(number, type) ((number) << 3 | (type))

/* The fields of pprof.proto that we read or write by hand. */
enum {
	PROFILE_SAMPLE = WIRE_TAG(2, WIRE_BYTES),
	PROFILE_NR_SAMPLES = WIRE_TAG(1003, WIRE_VARINT),
	SAMPLE_LOCATION_ID = WIRE_TAG(1, WIRE_VARINT),
	SAMPLE_LOCATION_IDS = WIRE_TAG(1, WIRE_BYTES),
	SAMPLE_VALUE = WIRE_TAG(2, WIRE_VARINT),
	SAMPLE_VALUES = WIRE_TAG(2, WIRE_BYTES),
	SAMPLE_LABEL = WIRE_TAG(3, WIRE_BYTES),
	SAMPLE_THREAD = WIRE_TAG(1000, WIRE_VARINT),
	SAMPLE_COUNT = WIRE_TAG(1001, WIRE_VARINT),
	SAMPLE_SQUARES = WIRE_TAG(1002, WIRE_FIXED64),
	SAMPLE_RECORDED_PERIOD = WIRE_TAG(1003, WIRE_VARINT),
	LABEL_KEY = WIRE_TAG(1, WIRE_VARINT),
	LABEL_TEXT = WIRE_TAG(2, WIRE_VARINT),
	LABEL_NUMBER = WIRE_TAG(3, WIRE_VARINT),
};

struct wire_field {
	uint64_t tag; /* 0 after an overrun, which a field of no known type is too. */
	uint64_t value; /* With WIRE_BYTES, their number. */
	const uint8_t *bytes;
};

/* Seven bits a byte, the lowest first. One that is too long is an overrun. */
static ALWAYS_INLINE uint64_t cursor__varint(struct cursor *c)
{
	uint64_t value = 0;

#pragma GCC unroll 10
	for (unsigned int shift = 0; shift < 64; shift += 7) {
		if (unlikely(c->pos >= c->size))
			break;

		uint8_t byte = c->data[c->pos++];

		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	c->overrun = true;
	return 0;
}

static ALWAYS_INLINE struct wire_field cursor__field(struct cursor *c)
{
	struct wire_field field = { .tag = cursor__varint(c) };

	switch (field.tag >> 3 ? (int)(field.tag & 7) : -1) {
	case WIRE_VARINT:
		field.value = cursor__varint(c);
		break;
	case WIRE_BYTES:
		field.value = cursor__varint(c);
		field.bytes = cursor__bytes(c, field.value);
		break;
	case WIRE_FIXED64:
		field.value = le64toh(cursor__u64(c));
		break;
	case WIRE_FIXED32:
		field.value = le32toh(cursor__u32(c));
		break;
	default:
		c->overrun = true;
	}
	field.tag = c->overrun ? 0 : field.tag;
	return field;
}

static inline struct cursor wire_field__contents(const struct wire_field *field)
{
	return (struct cursor){ .data = field->bytes, .size = field->value };
}

static inline size_t varint__size(uint64_t value)
{
	return (63 - __builtin_clzll(value | 1)) / 7 + 1;
}

/* Returns the end of what it has written. */
static inline uint8_t *varint__put(uint8_t *to, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		*to++ = value | 0x80;
	*to++ = value;
	return to;
}
