/* SPDX-License-Identifier: GPL-2.0 */
/* The instructions of a PLT stub, as GNU ld, gold, lld and mold write them. */
#pragma once

#include "lib/cursor.h"

#define ENDBR32 "\xf3\x0f\x1e\xfb"

struct plt_code {
	struct cursor bytes; /* A whole section, as little-endian, at the place to decode. */
	uint64_t address; /* Of the section. */
	uint64_t got;
};

struct plt_arch {
	uint16_t machine;
	size_t alignment, longest; /* Of a stub. */
	/* If a stub begins here, steps over it and gives the GOT slot that it jumps through. */
	bool (*decode)(struct plt_code *code, uint64_t *slot);
};

/* NULL for a machine whose stubs we do not know. */
const struct plt_arch *plt_arch__find(uint16_t machine);
