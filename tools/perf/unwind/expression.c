// SPDX-License-Identifier: GPL-2.0
#include "unwind/expression.h"

#include <dwarf.h>

enum { MAX_OPERANDS = 32, MAX_STEPS = 256, BRANCH_OP_SIZE = 3 };

/* As with a cursor, failure is sticky, and reads then yield zero. */
struct evaluator {
	struct thread_state *state;
	uint64_t cfa;
	uint64_t operands[MAX_OPERANDS];
	size_t depth;
	bool failed;
};

static void evaluator__push(struct evaluator *e, uint64_t value)
{
	e->failed |= e->depth == MAX_OPERANDS;
	if (!e->failed)
		e->operands[e->depth++] = value;
}

static uint64_t evaluator__peek(struct evaluator *e, uint64_t below_top)
{
	e->failed |= below_top >= e->depth;
	return e->failed ? 0 : e->operands[e->depth - 1 - below_top];
}

static uint64_t evaluator__pop(struct evaluator *e)
{
	uint64_t value = evaluator__peek(e, 0);

	e->depth -= !e->failed;
	return value;
}

static uint64_t evaluator__register(struct evaluator *e, uint64_t reg)
{
	uint64_t value = 0;

	e->failed |= !thread_state__get(e->state, reg, &value);
	return value;
}

/* Pops an address, and returns the number of @size bytes that lies there. */
static uint64_t evaluator__load(struct evaluator *e, uint64_t size)
{
	uint64_t address = evaluator__pop(e), word = 0, spare_bits = 64 - 8 * size;
	bool big_endian = e->state->swap != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);

	e->failed = e->failed || !size || size > sizeof(word) ||
		    !thread_state__read(e->state, address, &word);
	if (e->failed)
		return 0;
	return (big_endian ? word : word << spare_bits) >> spare_bits;
}

/* Moves the top operand below the @count - 1 that are under it. */
static void evaluator__sink(struct evaluator *e, size_t count)
{
	uint64_t top = evaluator__peek(e, 0);

	evaluator__peek(e, count - 1);
	if (e->failed)
		return;

	uint64_t *lowest = e->operands + e->depth - count;

	memmove(lowest + 1, lowest, (count - 1) * sizeof(*lowest));
	*lowest = top;
}

static uint64_t evaluator__binary(struct evaluator *e, uint8_t atom)
{
	uint64_t b = evaluator__pop(e), a = evaluator__pop(e);
	int order = compare((int64_t)a, (int64_t)b);

	switch (atom) {
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return a * b;
	case DW_OP_div:
		if (!b)
			break;
		return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
	case DW_OP_mod:
		if (!b)
			break;
		return a % b;
	case DW_OP_and:
		return a & b;
	case DW_OP_or:
		return a | b;
	case DW_OP_xor:
		return a ^ b;
	case DW_OP_shl:
		return b < 64 ? a << b : 0;
	case DW_OP_shr:
		return b < 64 ? a >> b : 0;
	case DW_OP_shra:
		return (int64_t)a >> min(b, 63U);
	case DW_OP_eq:
		return order == 0;
	case DW_OP_ne:
		return order != 0;
	case DW_OP_lt:
		return order < 0;
	case DW_OP_le:
		return order <= 0;
	case DW_OP_gt:
		return order > 0;
	case DW_OP_ge:
		return order >= 0;
	default:
		break;
	}
	e->failed = true;
	return 0;
}

/* For the operations that push one result. */
static uint64_t evaluator__compute(struct evaluator *e, const Dwarf_Op *op)
{
	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		return op->atom - DW_OP_lit0;
	case DW_OP_const1u ... DW_OP_consts:
		return op->number;
	case DW_OP_breg0 ... DW_OP_breg31:
		return evaluator__register(e, op->atom - DW_OP_breg0) + op->number;
	case DW_OP_bregx:
		return evaluator__register(e, op->number) + op->number2;
	case DW_OP_call_frame_cfa:
		return e->cfa;
	case DW_OP_dup:
		return evaluator__peek(e, 0);
	case DW_OP_over:
		return evaluator__peek(e, 1);
	case DW_OP_pick:
		return evaluator__peek(e, op->number);
	case DW_OP_deref:
		return evaluator__load(e, sizeof(uint64_t));
	case DW_OP_deref_size:
		return evaluator__load(e, op->number);
	case DW_OP_plus_uconst:
		return evaluator__pop(e) + op->number;
	case DW_OP_neg:
		return -evaluator__pop(e);
	case DW_OP_not:
		return ~evaluator__pop(e);
	case DW_OP_abs: {
		uint64_t value = evaluator__pop(e);

		return (int64_t)value < 0 ? -value : value;
	}
	default:
		return evaluator__binary(e, op->atom);
	}
}

/* Returns whether @op is a branch that is taken. */
static bool evaluator__run(struct evaluator *e, const Dwarf_Op *op)
{
	switch (op->atom) {
	case DW_OP_skip:
		return true;
	case DW_OP_bra:
		return evaluator__pop(e);
	case DW_OP_nop:
		break;
	case DW_OP_drop:
		evaluator__pop(e);
		break;
	case DW_OP_swap:
		evaluator__sink(e, 2);
		break;
	case DW_OP_rot:
		evaluator__sink(e, 3);
		break;
	default:
		evaluator__push(e, evaluator__compute(e, op));
	}
	return false;
}

/* A branch counts in bytes. One that lands on no operation ends the expression. */
static size_t expression__target(const struct expression *expression, const Dwarf_Op *branch)
{
	uint64_t offset = branch->offset + BRANCH_OP_SIZE + (int16_t)branch->number;
	size_t i = 0;

	while (i < expression->len && expression->ops[i].offset != offset)
		i++;
	return i;
}

bool expression__evaluate(const struct expression *expression, struct thread_state *state,
			  uint64_t cfa, uint64_t *value)
{
	struct evaluator e = { .state = state, .cfa = cfa };

	for (size_t i = 0, steps = 0; i < expression->len && !e.failed; steps++) {
		const Dwarf_Op *op = &expression->ops[i];

		i = evaluator__run(&e, op) ? expression__target(expression, op) : i + 1;
		e.failed |= steps == MAX_STEPS;
	}
	*value = expression->is_address ? evaluator__load(&e, sizeof(*value)) : evaluator__pop(&e);
	return !e.failed;
}
