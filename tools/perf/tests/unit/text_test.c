// SPDX-License-Identifier: GPL-2.0
#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>

#include "lib/alloc.h"
#include "lib/text.h"

#include <cmocka.h>

static void assert_shown(const char *text, size_t limit, const char *expected, size_t width)
{
	AUTO_FREE char *shown = NULL;
	size_t size;
	FILE *out = open_memstream(&shown, &size);

	assert_int_equal(text__fputs_cut(text, limit, out), width);
	fclose(out);
	assert_string_equal(shown, expected);
	assert_int_equal(text__width(text) == width, limit == SIZE_MAX);
}

static void control_characters_are_escaped(void **state)
{
	assert_shown("a\033[2J\n", SIZE_MAX, "a\\x1b[2J\\x0a", 12);
	assert_shown("\xc2\x9b", SIZE_MAX, "\\xc2\\x9b", 8);
	assert_shown("\xe2\x80\xac", SIZE_MAX, "\\xe2\\x80\\xac", 12); /* A change of direction */
}

static void a_character_that_was_cut_short_is_escaped(void **state)
{
	assert_shown("é\xe6\x97", SIZE_MAX, "é\\xe6\\x97", 9);
}

static void wide_characters_fill_two_columns_and_are_cut_whole(void **state)
{
	assert_shown("a日本", SIZE_MAX, "a日本", 5);
	assert_shown("a日本", 4, "a日", 3);
	assert_shown("abc日", 2, "ab", 2);
}

static void only_invalid_bytes_are_escaped_on_the_way_to_utf8(void **state)
{
	AUTO_FREE char *text = text__to_utf8("\té\xff\xed\xa0\x80\xf4\x90\x80\x80");

	assert_string_equal(text, "\té\\xff\\xed\\xa0\\x80\\xf4\\x90\\x80\\x80");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(control_characters_are_escaped),
		cmocka_unit_test(a_character_that_was_cut_short_is_escaped),
		cmocka_unit_test(wide_characters_fill_two_columns_and_are_cut_whole),
		cmocka_unit_test(only_invalid_bytes_are_escaped_on_the_way_to_utf8),
	};

	setlocale(LC_CTYPE, "C.UTF-8");
	return cmocka_run_group_tests(tests, NULL, NULL);
}
