/* SPDX-License-Identifier: GPL-2.0 */
/* A hash of a function's machine code that stays the same wherever the linker puts things. */
#pragma once

#include "symbol/elf/disassemble.h"
#include "symbol/elf/elf-image.h"

#define EMPTY_HASH 0xcbf29ce484222325

/* FNV-1a. Profiles store these hashes, so they must be the same on every machine. */
static inline uint64_t stable_hash(uint64_t hash, const void *data, size_t size)
{
	for (size_t i = 0; i < size; i++)
		hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
	return hash;
}

struct fingerprint {
	uint64_t hash; /* 0 if the code cannot be read. */
	uint32_t nr_instructions; /* Without padding. */
	VECTOR(uint64_t) callees; /* The addresses outside it that it calls or jumps to. */
};

/* The @size bytes that an image loads at @address. */
struct code_range {
	uint64_t address;
	size_t size;
};

/* Functions whose openings differ have different fingerprints, and an opening is far cheaper. */
enum fingerprint_part { WHOLE_FUNCTION, OPENING };

struct fingerprint fingerprint__take(struct disassembler *disassembler,
				     const struct elf_image *image, struct code_range range,
				     enum fingerprint_part part);
/* The same for @count ranges, side by side. The caller frees the array and what is in it. */
struct fingerprint *fingerprints__take(const struct elf_image *image,
				       const struct code_range *ranges, size_t count,
				       enum fingerprint_part part, unsigned int nr_threads);
void fingerprint__exit(struct fingerprint *fingerprint);
