// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <dwarf.h>

#include "unwind/expression.h"

enum { SP = 7, PC = 16, STACK = 0x7000 };

#define FAILED UINT64_C(0xdead)
#define OP(name, ...)                             \
	{                                         \
		.atom = DW_OP_##name, __VA_ARGS__ \
	}
#define evaluate_at(pc, ...) \
	run(pc, (Dwarf_Op[]){ __VA_ARGS__ }, sizeof((Dwarf_Op[]){ __VA_ARGS__ }) / sizeof(Dwarf_Op))
#define evaluate(...) evaluate_at(0, __VA_ARGS__)

static uint64_t run(uint64_t pc, const Dwarf_Op *ops, size_t len)
{
	const uint64_t dump[] = { 11, 22 };
	struct thread_state state = { .dump = (const uint8_t *)dump,
				      .dump_start = STACK,
				      .dump_size = sizeof(dump) };
	uint64_t value;

	thread_state__set(&state, SP, STACK);
	thread_state__set(&state, PC, pc);
	return expression__evaluate(&(struct expression){ ops, len, false }, &state, 0, &value) ?
		       value :
		       FAILED;
}

static void a_plt_stub_has_pushed_a_word_from_its_eleventh_byte_on(void **state)
{
	for (uint64_t pc = 0x1020; pc < 0x1030; pc++)
		assert_int_equal(evaluate_at(pc, OP(breg7, .number = 8), OP(breg16), OP(lit15),
					     OP(and), OP(lit11), OP(ge), OP(lit3), OP(shl),
					     OP(plus)),
				 STACK + (pc < 0x102b ? 8 : 16));
}

static void only_the_dump_can_be_read(void **state)
{
	assert_int_equal(evaluate(OP(breg7, .number = 8), OP(deref)), 22);
	assert_int_equal(evaluate(OP(breg7, .number = 9), OP(deref)), FAILED);
	assert_int_equal(evaluate(OP(breg7, .number = -1), OP(deref)), FAILED);
}

static void operands_keep_their_order(void **state)
{
	assert_int_equal(evaluate(OP(lit7), OP(lit2), OP(minus)), 5);
	assert_int_equal(evaluate(OP(lit2), OP(lit7), OP(swap), OP(div)), 3);
	assert_int_equal(evaluate(OP(lit1), OP(lit2), OP(lit3), OP(rot)), 2);
	assert_int_equal(evaluate(OP(lit1), OP(lit2), OP(lit3), OP(rot), OP(pick, .number = 2)), 3);
	assert_int_equal(evaluate(OP(lit1), OP(neg), OP(lit0), OP(lt)), 1);
}

static void a_branch_counts_in_bytes(void **state)
{
	assert_int_equal(evaluate(OP(lit5), OP(lit1, .offset = 1),
				  OP(bra, .number = 1, .offset = 2), OP(lit9, .offset = 5),
				  OP(dup, .offset = 6), OP(plus, .offset = 7)),
			 10);
}

static void a_bad_expression_fails(void **state)
{
	assert_int_equal(evaluate(OP(plus)), FAILED);
	assert_int_equal(evaluate(OP(lit1), OP(lit0), OP(div)), FAILED);
	assert_int_equal(evaluate(OP(breg3)), FAILED);
	assert_int_equal(evaluate(OP(bregx, .number = 1000)), FAILED);
	assert_int_equal(evaluate(OP(skip, .number = -3)), FAILED);
	assert_int_equal(evaluate(OP(lit1), OP(skip, .number = -4, .offset = 1)), FAILED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_plt_stub_has_pushed_a_word_from_its_eleventh_byte_on),
		cmocka_unit_test(only_the_dump_can_be_read),
		cmocka_unit_test(operands_keep_their_order),
		cmocka_unit_test(a_branch_counts_in_bytes),
		cmocka_unit_test(a_bad_expression_fails),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
