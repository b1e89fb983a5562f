// SPDX-License-Identifier: GPL-2.0
#include "symbol/elf/plt-stub.h"

#include <elf.h>

static uint64_t plt_code__here(const struct plt_code *code)
{
	return code->address + code->bytes.pos;
}

/* Steps over the bytes of @opcode, if they come next. */
static bool accept_bytes(struct plt_code *code, const char *opcode)
{
	struct cursor ahead = code->bytes;
	const uint8_t *bytes = cursor__bytes(&ahead, strlen(opcode));

	if (!bytes || memcmp(bytes, opcode, strlen(opcode)) != 0)
		return false;
	code->bytes = ahead;
	return true;
}

/* Steps over a word that is @opcode but for the bits of @operands, and gives those bits. */
static bool accept_word(struct plt_code *code, uint32_t opcode, uint32_t operands, uint32_t *bits)
{
	struct cursor ahead = code->bytes;
	uint32_t word = cursor__u32(&ahead);

	if ((word & ~operands) != opcode)
		return false;
	code->bytes = ahead;
	*bits = word & operands;
	return true;
}

static bool decode_x86_64(struct plt_code *code, uint64_t *slot)
{
	int32_t displacement;

	accept_bytes(code, "\xf3\x0f\x1e\xfa"); /* endbr64 */
	if (accept_bytes(code, "\x41\xbb")) /* mov $index, %r11d */
		cursor__u32(&code->bytes);
	accept_bytes(code, "\xf2"); /* bnd */
	if (!accept_bytes(code, "\xff\x25")) /* jmp *slot(%rip) */
		return false;
	displacement = (int32_t)cursor__u32(&code->bytes);
	*slot = plt_code__here(code) + displacement;
	return true;
}

static bool decode_i386(struct plt_code *code, uint64_t *slot)
{
	uint32_t base = 0;

	accept_bytes(code, ENDBR32);
	if (accept_bytes(code, "\xb9")) /* mov $index, %ecx */
		cursor__u32(&code->bytes);
	if (accept_bytes(code, "\xff\xa3")) /* jmp *slot(%ebx) */
		base = code->got;
	else if (!accept_bytes(code, "\xff\x25")) /* jmp *slot */
		return false;
	*slot = base + cursor__u32(&code->bytes);
	return true;
}

static bool decode_aarch64(struct plt_code *code, uint64_t *slot)
{
	const int64_t page_size = 4096, sign = 1 << 20;
	uint32_t adrp, ldr;
	uint64_t page;
	int64_t pages;

	accept_bytes(code, "\x5f\x24\x03\xd5"); /* bti c */
	page = plt_code__here(code) & -page_size;
	if (!accept_word(code, 0x90000010, 0x60ffffe0, &adrp) || /* adrp x16, slot */
	    !accept_word(code, 0xf9400211, 0x003ffc00, &ldr)) /* ldr x17, [x16, :lo12:slot] */
		return false;
	pages = (adrp >> 5 & 0x7ffff) << 2 | adrp >> 29;
	*slot = page + ((pages ^ sign) - sign) * page_size + (ldr >> 10) * sizeof(uint64_t);
	return true;
}

/* Eight bits, rotated to the right by twice the four above them. */
static uint32_t arm_immediate(uint32_t bits)
{
	uint32_t value = bits & 0xff, rotation = (bits >> 8) * 2;

	return value >> rotation | value << (32 - rotation) % 32;
}

static bool decode_arm(struct plt_code *code, uint64_t *slot)
{
	uint32_t address, bits;

	if (accept_bytes(code, "\x78\x47")) /* bx pc, for callers in Thumb code */
		cursor__u16(&code->bytes);
	address = plt_code__here(code) + 8; /* What pc reads as. */
	if (accept_word(code, 0xe59fc004, 0, &bits) && /* ldr ip, distance */
	    accept_word(code, 0xe08cc00f, 0, &bits) && /* add ip, ip, pc */
	    accept_word(code, 0xe59cf000, 0, &bits)) { /* ldr pc, [ip] */
		*slot = address + 4 + cursor__u32(&code->bytes);
		return true;
	}
	if (!accept_word(code, 0xe28fc000, 0xfff, &bits)) /* add ip, pc, #part */
		return false;
	do {
		address += arm_immediate(bits);
	} while (accept_word(code, 0xe28cc000, 0xfff, &bits)); /* add ip, ip, #part */
	if (!accept_word(code, 0xe5bcf000, 0xfff, &bits)) /* ldr pc, [ip, #rest]! */
		return false;
	*slot = address + bits;
	return true;
}

static const struct plt_arch arches[] = {
	{ EM_X86_64, .alignment = 8, .longest = 16, .decode = decode_x86_64 },
	{ EM_386, .alignment = 8, .longest = 16, .decode = decode_i386 },
	{ EM_AARCH64, .alignment = 4, .longest = 24, .decode = decode_aarch64 },
	{ EM_ARM, .alignment = 4, .longest = 20, .decode = decode_arm },
};

const struct plt_arch *plt_arch__find(uint16_t machine)
{
	for (size_t i = 0; i < ARRAY_SIZE(arches); i++) {
		if (arches[i].machine == machine)
			return &arches[i];
	}
	return NULL;
}
