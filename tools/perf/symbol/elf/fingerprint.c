// SPDX-License-Identifier: GPL-2.0
/*
 * Hashes each instruction's bytes with its addresses cleared. A jump within the function counts
 * by the number of the instruction that it goes to, so padding makes no difference.
 */
#include "symbol/elf/fingerprint.h"

#include <endian.h>

#include "lib/parallel.h"

enum { MAX_FUNCTION_SIZE = 1 << 22, OPENING_INSTRUCTIONS = 16, RANGES_PER_JOB = 256 };

struct code_hasher {
	const struct elf_image *image;
	uint64_t address, size;
	struct fingerprint *result;
	VECTOR(struct instruction_start { uint64_t address; }) starts;
	VECTOR(uint64_t) inner_targets;
	uint32_t page_registers; /* AArch64: a bit for each register that holds an ADRP's result. */
};

static void code_hasher__add_number(struct code_hasher *hasher, uint32_t number)
{
	number = htole32(number);
	hasher->result->hash = stable_hash(hasher->result->hash, &number, sizeof(number));
}

/* Only a program that is linked for a fixed address has addresses as plain numbers in its code. */
static bool is_absolute_address(const struct elf_image *image, uint64_t value)
{
	const GElf_Phdr *first = image->segments.items, *last = vector__last(&image->segments);

	return first->p_vaddr && value >= first->p_vaddr && value <= last->p_vaddr + last->p_memsz;
}

static void code_hasher__add_x86(struct code_hasher *hasher, const struct decoded *decoded,
				 uint8_t *bytes)
{
	/* The distance to the target decides the encoding, so only the mnemonic counts. */
	if (decoded->flow != FLOW_OTHER) {
		size_t len = strcspn(decoded->text, " ");

		len -= len > 1 && decoded->text[len - 1] == 'q';
		hasher->result->hash = stable_hash(hasher->result->hash, decoded->text, len);
		return;
	}
	for (size_t i = 0; i < decoded->nr_constants; i++) {
		const struct x86_constant *constant = &decoded->constants[i];
		uint32_t encoded = htole32((uint32_t)constant->value);
		uint8_t *field = memmem(bytes + 1, decoded->size - 1, &encoded, sizeof(encoded));

		if (field &&
		    (constant->is_relative || is_absolute_address(hasher->image, constant->value)))
			memset(field, 0, sizeof(encoded));
	}
	hasher->result->hash = stable_hash(hasher->result->hash, bytes, decoded->size);
}

/*
 * The bits of an AArch64 instruction that hold an address. ADRP loads a page, and the ADD, load
 * or store that uses its register gives the rest.
 */
static uint32_t code_hasher__arm64_address_bits(struct code_hasher *hasher, uint32_t word)
{
	enum { IMM26 = 0x03ffffff, IMM19 = 0x00ffffe0, IMM14 = 0x0007ffe0, IMM12 = 0x003ffc00 };
	enum { IMM21 = 0x60ffffe0, CALLER_SAVED = 0x7ffff };
	uint32_t destination = 1U << (word & 31);
	bool from_page = hasher->page_registers & 1U << (word >> 5 & 31);
	bool is_add = (word & 0xffc00000) == 0x91000000;
	bool is_load_or_store = (word & 0x3b000000) == 0x39000000;
	bool is_integer_load = is_load_or_store && !(word & 0x04000000) && word & 0x00c00000;
	bool is_arithmetic = (word & 0x1c000000) == 0x10000000 || (word & 0x0e000000) == 0x0a000000;

	if (is_integer_load || is_arithmetic)
		hasher->page_registers &= ~destination;
	if ((word & 0x9f000000) == 0x90000000) /* ADRP */
		hasher->page_registers |= destination;
	if ((word & 0xfc000000) == 0x94000000) /* BL */
		hasher->page_registers &= ~(uint32_t)CALLER_SAVED;

	if ((word & 0x1f000000) == 0x10000000) /* ADR, ADRP */
		return IMM21;
	if ((word & 0x7c000000) == 0x14000000) /* B, BL */
		return IMM26;
	if ((word & 0x7e000000) == 0x36000000) /* TBZ, TBNZ */
		return IMM14;
	if ((word & 0xff000000) == 0x54000000 || /* B.cond */
	    (word & 0x7e000000) == 0x34000000 || /* CBZ, CBNZ */
	    (word & 0x3b000000) == 0x18000000) /* LDR of a literal */
		return IMM19;
	return from_page && (is_add || is_load_or_store) ? IMM12 : 0;
}

static void code_hasher__add_arm64(struct code_hasher *hasher, const struct decoded *decoded,
				   const uint8_t *bytes)
{
	uint32_t word = 0;

	memcpy(&word, bytes, min(decoded->size, sizeof(word)));
	word = le32toh(word);
	code_hasher__add_number(hasher, word & ~code_hasher__arm64_address_bits(hasher, word));
}

static void code_hasher__add_target(struct code_hasher *hasher, uint64_t target)
{
	bool is_inner = target - hasher->address < hasher->size;

	code_hasher__add_number(hasher, is_inner);
	if (is_inner)
		vector__push(&hasher->inner_targets, target);
	else
		vector__push(&hasher->result->callees, target);
}

struct fingerprint fingerprint__take(struct disassembler *disassembler,
				     const struct elf_image *image, struct code_range range,
				     enum fingerprint_part part)
{
	uint64_t address = range.address;
	size_t size = range.size, limit = part == OPENING ? OPENING_INSTRUCTIONS : SIZE_MAX;
	struct fingerprint result = { 0 };
	struct code_hasher hasher = { image, address, size, .result = &result };
	AUTO_FREE uint8_t *code = size && size <= MAX_FUNCTION_SIZE ? xmalloc(size) : NULL;

	if (!code || elf_image__read(image, address, code, size) != size)
		return result;
	/* One byte over and over is filler, whatever it decodes to. */
	if (size > 1 && !memcmp(code, code + 1, size - 1))
		return result;
	result.hash = EMPTY_HASH;
	for (size_t at = 0; at < size && hasher.starts.len < limit;) {
		uint8_t *bytes = code + at;
		struct decoded decoded =
			disassembler__decode(disassembler, bytes, size - at, address + at);

		at += decoded.size;
		if (decoded.is_padding)
			continue;
		vector__push(&hasher.starts, { address + (bytes - code) });
		if (image->machine == EM_X86_64)
			code_hasher__add_x86(&hasher, &decoded, bytes);
		else
			code_hasher__add_arm64(&hasher, &decoded, bytes);
		if (decoded.flow != FLOW_OTHER)
			code_hasher__add_target(&hasher, decoded.target);
	}
	vector__for_each(&hasher.inner_targets, target)
		code_hasher__add_number(&hasher,
					vector__count_up_to(&hasher.starts, address, *target - 1));
	result.nr_instructions = hasher.starts.len;
	vector__exit(&hasher.starts);
	vector__exit(&hasher.inner_targets);
	return result;
}

struct batch {
	const struct elf_image *image;
	const struct code_range *ranges;
	size_t count;
	enum fingerprint_part part;
	struct fingerprint *results;
};

static void batch__run_job(size_t job, void *context)
{
	const struct batch *batch = context;
	size_t first = job * RANGES_PER_JOB, end = min(first + RANGES_PER_JOB, batch->count);
	struct error ignored;
	struct disassembler *disassembler = disassembler__new(batch->image->machine, &ignored);

	for (size_t i = first; disassembler && i < end; i++)
		batch->results[i] = fingerprint__take(disassembler, batch->image, batch->ranges[i],
						      batch->part);
	disassembler__delete(disassembler);
}

struct fingerprint *fingerprints__take(const struct elf_image *image,
				       const struct code_range *ranges, size_t count,
				       enum fingerprint_part part, unsigned int nr_threads)
{
	struct batch batch = { image, ranges, count, part, xcalloc(count, sizeof(*batch.results)) };

	parallel_for((count + RANGES_PER_JOB - 1) / RANGES_PER_JOB, nr_threads, batch__run_job,
		     &batch);
	return batch.results;
}

void fingerprint__exit(struct fingerprint *fingerprint)
{
	vector__exit(&fingerprint->callees);
}
