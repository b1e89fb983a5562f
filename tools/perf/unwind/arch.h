/* SPDX-License-Identifier: GPL-2.0 */
/* What the unwinder knows of each processor. Nothing here depends on the host. */
#pragma once

#include "unwind/rule.h"

enum { NO_REG = UINT8_MAX };

struct arch {
	const char *names[2]; /* The prefixes of its name in uname. */
	uint64_t usual_regs; /* What perf asks for with a stack dump. */
	uint16_t elf_machine;
	uint8_t fp, sp, pc; /* No general register has a number above the program counter's. */
	uint8_t lr; /* Where a call leaves the return address; NO_REG if that is the stack. */
	/* The DWARF number for each bit of sample_regs_user, or NO_REG. */
	uint8_t (*dwarf_number)(unsigned int bit);
	/* If return addresses may be signed: the widths that addresses may have, and a 0. */
	const uint8_t *address_bits;
	/* If the vdso's return from a signal has no CFI: how far above sp the registers are. */
	int32_t signal_context;
};

/* By @name, or by @regs for a recording that does not give one. NULL if we cannot unwind it. */
const struct arch *arch__find(const char *name, uint64_t regs);

/* For code that has not touched the stack since it was called. */
void arch__stub_rule(const struct arch *arch, struct unwind_rule *rule);
/* For the code that a signal handler returns to, if `signal_context` is set. */
void arch__signal_rule(const struct arch *arch, struct unwind_rule *rule);
