// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "symbol/symtab.h"

enum { SPAN = 5000, LONGEST = 300 };

static void the_highest_rank_wins_at_every_address(void **state)
{
	unsigned int seed = 1;

	for (uint32_t count = 1; count < 1000; count *= 3) {
		CLEANUP(symtab__exit) struct symtab symtab = { 0 };
		uint32_t painted[SPAN + LONGEST] = { 0 };

		for (uint32_t rank = 1; rank <= count; rank++) {
			struct symtab_entry entry = { .start = rand_r(&seed) % SPAN,
						      .rank = rank,
						      .name = "f" };
			uint64_t size = rand_r(&seed) % LONGEST;

			symtab__add(&symtab, entry, size);
			while (size--)
				painted[entry.start + size] = rank;
		}
		symtab__finish(&symtab);
		for (size_t address = 0; address < ARRAY_SIZE(painted); address++) {
			const struct symtab_entry *found = symtab__find(&symtab, address);

			assert_int_equal(found ? found->rank : 0, painted[address]);
		}
	}
}

static void a_symbol_does_not_wrap_around_the_address_space(void **state)
{
	CLEANUP(symtab__exit) struct symtab symtab = { 0 };

	symtab__add(&symtab, (struct symtab_entry){ .start = UINT64_MAX - 8, .name = "top" }, 64);
	symtab__add(&symtab, (struct symtab_entry){ .start = 16, .name = "bottom" }, 8);
	symtab__finish(&symtab);
	assert_string_equal(symtab__find(&symtab, UINT64_MAX - 1)->name, "top");
	assert_string_equal(symtab__find(&symtab, 16)->name, "bottom");
	assert_null(symtab__find(&symtab, 0));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_highest_rank_wins_at_every_address),
		cmocka_unit_test(a_symbol_does_not_wrap_around_the_address_space),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
