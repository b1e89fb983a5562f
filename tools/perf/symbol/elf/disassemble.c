// SPDX-License-Identifier: GPL-2.0
#include "symbol/elf/disassemble.h"

#include <assert.h>
#include <capstone/capstone.h>
#include <elf.h>
#include <endian.h>

#include "lib/alloc.h"
#include "symbol/dlfunction.h"

#define LIBRARY_OF(major) "libcapstone.so." #major
#define LIBRARY(major) LIBRARY_OF(major)

struct disassembler {
	const struct architecture *architecture;
	void *library;
	typeof(&cs_disasm_iter) decode;
	csh handle;
	cs_insn *insn;
};

static bool insn__is_in(const cs_insn *insn, uint8_t group)
{
	return memchr(insn->detail->groups, group, insn->detail->groups_count);
}

static void decoded__add_constant(struct decoded *decoded, uint64_t value, bool is_relative)
{
	if (decoded->nr_constants < ARRAY_SIZE(decoded->constants))
		decoded->constants[decoded->nr_constants++] =
			(struct x86_constant){ value, is_relative };
}

static void x86__follow(const cs_insn *insn, struct decoded *decoded)
{
	const cs_x86 *x86 = &insn->detail->x86;

	decoded->is_padding = insn->id == X86_INS_NOP || insn->id == X86_INS_INT3;
	for (const cs_x86_op *op = x86->operands; op < x86->operands + x86->op_count; op++) {
		if (op->type == X86_OP_IMM)
			decoded__add_constant(decoded, op->imm, false);
		else if (op->type == X86_OP_MEM)
			decoded__add_constant(decoded, op->mem.disp,
					      op->mem.base == X86_REG_RIP ||
						      op->mem.segment == X86_REG_FS);
	}
	if (x86->op_count != 1 || x86->operands[0].type != X86_OP_IMM)
		return;
	decoded->target = x86->operands[0].imm;
	if (insn__is_in(insn, CS_GRP_CALL))
		decoded->flow = FLOW_CALL;
	else if (insn__is_in(insn, CS_GRP_JUMP) || insn__is_in(insn, CS_GRP_BRANCH_RELATIVE))
		decoded->flow = FLOW_JUMP;
}

static void arm64__follow(const cs_insn *insn, struct decoded *decoded)
{
	const cs_arm64 *arm64 = &insn->detail->arm64;

	decoded->is_padding = insn->id == ARM64_INS_NOP;
	if (!arm64->op_count || arm64->operands[arm64->op_count - 1].type != ARM64_OP_IMM)
		return;
	decoded->target = arm64->operands[arm64->op_count - 1].imm;
	if (insn->id == ARM64_INS_BL)
		decoded->flow = FLOW_CALL;
	else if (insn__is_in(insn, CS_GRP_JUMP))
		decoded->flow = FLOW_JUMP;
}

/* The bytes from a ModRM byte up to the immediate. */
static size_t x86__operand_size(const uint8_t *modrm)
{
	unsigned int mod = modrm[0] >> 6;
	bool has_sib = (modrm[0] & 7) == 4;

	if (mod == 3)
		return 1;
	if (mod == 1)
		return 2 + has_sib;
	return 1 + has_sib + (mod == 2 || (modrm[has_sib] & 7) == 5 ? 4 : 0);
}

/*
 * Capstone lacks much of AVX-512, which the C library is full of. The encoding gives the length
 * all the same, and so keeps us in step with the instructions that follow.
 */
static size_t x86__skip(const uint8_t *code, size_t size, struct decoded *decoded)
{
	enum { VEX2 = 0xc5, VEX3 = 0xc4, EVEX = 0x62, MAP_0F = 1, MAP_0F3A = 3 };
	static const uint8_t with_immediate[] = { 0x70, 0x71, 0x72, 0x73, 0xc2, 0xc4, 0xc5, 0xc6 };
	uint8_t bytes[10] = { 0 };
	uint32_t displacement;

	memcpy(bytes, code, min(size, sizeof(bytes)));
	if (*bytes != VEX2 && *bytes != VEX3 && *bytes != EVEX)
		return 1;

	size_t prefix = *bytes == EVEX ? 4 : 2 + (*bytes == VEX3);
	unsigned int map = *bytes == VEX2 ? MAP_0F : bytes[1] & 7;
	bool has_immediate =
		map == MAP_0F3A ||
		(map == MAP_0F && memchr(with_immediate, bytes[prefix], sizeof(with_immediate)));

	memcpy(&displacement, &bytes[prefix + 2], sizeof(displacement));
	if ((bytes[prefix + 1] & 0xc7) == 5) /* The operand is relative to RIP. */
		decoded__add_constant(decoded, le32toh(displacement), true);
	return prefix + 1 + x86__operand_size(&bytes[prefix + 1]) + has_immediate;
}

static size_t arm64__skip(const uint8_t *code, size_t size, struct decoded *decoded)
{
	return 4;
}

static const struct architecture {
	uint16_t machine;
	cs_arch arch;
	cs_mode mode;
	cs_opt_value syntax;
	/* The size of an instruction that Capstone does not understand. */
	size_t (*skip)(const uint8_t *code, size_t size, struct decoded *decoded);
	void (*follow)(const cs_insn *insn, struct decoded *decoded);
} architectures[] = {
	{ EM_X86_64, CS_ARCH_X86, CS_MODE_64, CS_OPT_SYNTAX_ATT, x86__skip, x86__follow },
	{ EM_AARCH64, CS_ARCH_ARM64, CS_MODE_ARM, CS_OPT_SYNTAX_DEFAULT, arm64__skip,
	  arm64__follow },
};

static const struct architecture *architecture__of(uint16_t machine)
{
	for (size_t i = 0; i < ARRAY_SIZE(architectures); i++)
		if (architectures[i].machine == machine)
			return &architectures[i];
	return NULL;
}

struct disassembler *disassembler__new(uint16_t machine, struct error *err)
{
	const struct architecture *architecture = architecture__of(machine);
	struct disassembler *disassembler;
	void *library;
	csh handle;

	if (!architecture) {
		error__printf(err, "it is for neither x86-64 nor AArch64; use objdump -d");
		return NULL;
	}
	library = dlopen(LIBRARY(CS_API_MAJOR), RTLD_LAZY);
	if (!library ||
	    DLFUNCTION(library, cs_open)(architecture->arch, architecture->mode, &handle)) {
		error__printf(err, "%s cannot be used; install Capstone", LIBRARY(CS_API_MAJOR));
		return NULL;
	}
	DLFUNCTION(library, cs_option)(handle, CS_OPT_DETAIL, CS_OPT_ON);
	DLFUNCTION(library, cs_option)(handle, CS_OPT_SYNTAX, architecture->syntax);
	disassembler = xcalloc(1, sizeof(*disassembler));
	*disassembler =
		(struct disassembler){ architecture, library, DLFUNCTION(library, cs_disasm_iter),
				       handle, allocated(DLFUNCTION(library, cs_malloc)(handle)) };
	return disassembler;
}

void disassembler__delete(struct disassembler *disassembler)
{
	if (!disassembler)
		return;
	DLFUNCTION(disassembler->library, cs_free)(disassembler->insn, 1);
	DLFUNCTION(disassembler->library, cs_close)(&disassembler->handle);
	free(disassembler);
}

/* snprintf() would take a fifth as long as the decoding. */
static void insn__format(const cs_insn *insn, char *text)
{
	enum { OPERANDS_COLUMN = 8 };
	char *end = stpcpy(text, insn->mnemonic);

	static_assert(sizeof(insn->mnemonic) + sizeof(insn->op_str) <=
			      sizeof(((struct decoded *)NULL)->text),
		      "any instruction must fit");
	if (!*insn->op_str)
		return;
	do
		*end++ = ' ';
	while (end < text + OPERANDS_COLUMN);
	stpcpy(end, insn->op_str);
}

struct decoded disassembler__decode(struct disassembler *disassembler, const uint8_t *code,
				    size_t size, uint64_t address)
{
	struct decoded decoded = { .text = "(unknown)" };
	cs_insn *insn = disassembler->insn;

	/* Capstone moves these three on only if it succeeds. */
	if (!disassembler->decode(disassembler->handle, &code, &size, &address, insn)) {
		decoded.size = min(size, disassembler->architecture->skip(code, size, &decoded));
		return decoded;
	}
	insn__format(insn, decoded.text);
	decoded.size = insn->size;
	disassembler->architecture->follow(insn, &decoded);
	return decoded;
}
