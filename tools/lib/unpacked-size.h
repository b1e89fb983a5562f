/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <stdint.h>

/* A file may unpack to this much, and then to so many times its own size. */
enum { FREELY_UNPACKED_MIB = 16, MAX_UNPACKING_RATIO = 256 };

static inline uint64_t max_unpacked_size(uint64_t file_size)
{
	return ((uint64_t)FREELY_UNPACKED_MIB << 20) + file_size * MAX_UNPACKING_RATIO;
}
