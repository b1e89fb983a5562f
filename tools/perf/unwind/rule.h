/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How to get from the registers at one address to those of the caller. All is relative to the
 * canonical frame address (CFA), which is the stack pointer as it was before the call.
 */
#pragma once

#include "lib/macros.h"

/* Registers go by their DWARF numbers. The highest that we need is AArch64's vector length. */
enum { NR_REGS = 47 };

enum recipe_kind {
	SAVED_AT_CFA, /* In the stack, at the CFA plus `operand`. */
	FROM_REGISTER, /* The register `source` plus `operand`. */
	FROM_EXPRESSION, /* `operand` is the number of an expression. */
};

struct recipe {
	uint8_t target; /* The caller's register that it gives. */
	uint8_t kind;
	uint16_t source;
	int32_t operand;
};

enum rule_kind {
	RULE_CALL,
	RULE_SIGNAL, /* The "caller" made no call, but was interrupted. */
	RULE_OUTERMOST,
	RULE_NONE, /* Nothing describes this code. */
	RULE_NOT_CODE,
	RULE_NO_BINARY,
	RULE_FOREIGN, /* The code is for another processor. */
};

/* It has no padding, and is kept without its unused recipes. */
struct unwind_rule {
	uint16_t kind, nr_recipes;
	struct recipe cfa;
	/* The program counter's comes first. A register without one keeps its value. */
	struct recipe recipes[NR_REGS];
};

static inline size_t unwind_rule__size(const struct unwind_rule *rule)
{
	return offsetof(struct unwind_rule, recipes) + rule->nr_recipes * sizeof(*rule->recipes);
}

static inline void unwind_rule__add(struct unwind_rule *rule, struct recipe recipe)
{
	rule->recipes[rule->nr_recipes++] = recipe;
}
