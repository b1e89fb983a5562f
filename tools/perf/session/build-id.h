/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/macros.h"

/* perf keeps the first 20 bytes of a build-id. */
enum { BUILD_ID_SIZE = 20, BUILD_ID_TEXT_SIZE = 2 * BUILD_ID_SIZE + 1 };

struct build_id {
	uint8_t bytes[BUILD_ID_SIZE]; /* Padded with zeros. */
	uint32_t size; /* 0 when there is none. */
};

struct build_id build_id__from(const void *bytes, size_t size);
/* Older recordings pad a short id with zeros and omit its size, so trailing zeros do not count. */
bool build_id__equal(const struct build_id *a, const struct build_id *b);
/* Returns @text. */
char *build_id__format(const struct build_id *id, char text[BUILD_ID_TEXT_SIZE]);
