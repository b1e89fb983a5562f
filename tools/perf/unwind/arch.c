// SPDX-License-Identifier: GPL-2.0
#include "unwind/arch.h"

#include <elf.h>

static uint8_t x86_64__dwarf_number(unsigned int bit)
{
	/* The kernel's order: ax, bx, cx, dx, si, di, bp, sp, ip, flags, six segments, r8... */
	static const uint8_t first[] = { 0, 3, 2, 1, 4, 5, 6, 7, 16 };
	enum { R8_BIT = 16, R15_BIT = 23, R8 = 8 };

	if (bit < ARRAY_SIZE(first))
		return first[bit];
	return bit >= R8_BIT && bit <= R15_BIT ? bit - R8_BIT + R8 : NO_REG;
}

static uint8_t aarch64__dwarf_number(unsigned int bit)
{
	return bit < NR_REGS ? bit : NO_REG;
}

static const struct arch arches[] = {
	{
		.names = { "x86_64", "amd64" },
		.usual_regs = 0xff0fff,
		.elf_machine = EM_X86_64,
		.fp = 6,
		.sp = 7,
		.pc = 16,
		.lr = NO_REG,
		.dwarf_number = x86_64__dwarf_number,
	},
	{
		.names = { "aarch64", "arm64" },
		.usual_regs = 0x1ffffffff,
		.elf_machine = EM_AARCH64,
		.fp = 29,
		.sp = 31,
		.pc = 32,
		.lr = 30,
		.dwarf_number = aarch64__dwarf_number,
		.address_bits = (const uint8_t[]){ 48, 39, 47, 42, 52, 0 },
		/* After a siginfo, the start of a ucontext, and the fault address. */
		.signal_context = 128 + 176 + 8,
	},
};

const struct arch *arch__find(const char *name, uint64_t regs)
{
	const uint64_t general_regs = (1ULL << 40) - 1;

	for (const struct arch *arch = arches; arch < arches + ARRAY_SIZE(arches); arch++)
		if (name ? starts_with(name, arch->names[0]) || starts_with(name, arch->names[1]) :
			   (regs & general_regs) == arch->usual_regs)
			return arch;
	return NULL;
}

void arch__stub_rule(const struct arch *arch, struct unwind_rule *rule)
{
	*rule = (struct unwind_rule){ RULE_CALL,
				      .cfa = { .kind = FROM_REGISTER, .source = arch->sp } };
	if (arch->lr == NO_REG) {
		rule->cfa.operand = sizeof(uint64_t);
		unwind_rule__add(rule,
				 (struct recipe){ arch->pc, SAVED_AT_CFA, 0, -rule->cfa.operand });
	} else {
		unwind_rule__add(rule, (struct recipe){ arch->pc, FROM_REGISTER, arch->lr, 0 });
	}
}

void arch__signal_rule(const struct arch *arch, struct unwind_rule *rule)
{
	*rule = (struct unwind_rule){ RULE_SIGNAL,
				      .cfa = { 0, FROM_REGISTER, arch->sp, arch->signal_context } };
	for (int reg = arch->pc; reg >= 0; reg--)
		unwind_rule__add(
			rule, (struct recipe){ reg, SAVED_AT_CFA, 0, reg * (int)sizeof(uint64_t) });
}
