// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/alloc.h"
#include "lib/options.h"
#include "lib/suggestion.h"

struct paint {
	bool gloss, no_primer, verbose;
	unsigned int coats, colour;
	const char *brush, *tape;
	struct strlist rooms;
};

struct job {
	struct strlist operands;
	struct paint paint;
	struct error err;
};

static const char *const colours[] = { "red", "green", NULL };

static const struct option_def paint_defs[] = {
	OPT_FLAG('g', "gloss", struct paint, gloss, "make it shine"),
	OPT_FLAG(0, "no-primer", struct paint, no_primer, "skip the primer"),
	OPT_FLAG('v', NULL, struct paint, verbose, "say more"),
	OPT_NUMBER('n', "coats", "N", struct paint, coats, "how often", .setting = "paint.coats"),
	OPT_CHOICE(0, "colour", "NAME", struct paint, colour, colours, "which"),
	OPT_STRING('b', "brush", "A-VERY-LONG-NAME", struct paint, brush, "what with"),
	OPT_LIST('r', "room", "ROOM", struct paint, rooms, "where"),
	OPT_STRING('t', "tape", "KIND", struct paint, tape,
		   "mask the edges of windows, doors and all else that is to stay clean",
		   .implied = "paper"),
};

static const struct option_group paint_group = OPTION_GROUP("Paint", paint_defs);
static const struct option_part parts[] = { { &paint_group, offsetof(struct job, paint) } };
static const struct options options = OPTIONS("paint", "WALL...", parts);

static void job__exit(struct job *job)
{
	strlist__exit(&job->operands);
	strlist__exit(&job->paint.rooms);
}

static int job__parse(struct job *job, char **argv)
{
	int argc = 0;

	while (argv[argc])
		argc++;
	return options__parse(&options, argc, argv, job, &job->operands, &job->err);
}

#define parse(job, ...) job__parse(job, (char *[]){ "paint", __VA_ARGS__, NULL })

static void values_reach_their_fields_in_every_spelling(void **state)
{
	CLEANUP(job__exit) struct job job = { 0 };

	assert_int_equal(
		parse(&job, "-vgvn3", "--col=GREEN", "--brush", "-x", "-rhall", "-r", "den"), 0);
	assert_true(job.paint.gloss);
	assert_true(job.paint.verbose);
	assert_int_equal(job.paint.coats, 3);
	assert_int_equal(job.paint.colour, 1);
	assert_string_equal(job.paint.brush, "-x");
	assert_int_equal(job.paint.rooms.len, 2);
	assert_string_equal(job.paint.rooms.items[1], "den");
}

static void flags_can_be_taken_back(void **state)
{
	CLEANUP(job__exit) struct job job = { 0 };

	assert_int_equal(parse(&job, "-g", "--no-gloss", "--no-primer"), 0);
	assert_false(job.paint.gloss);
	assert_true(job.paint.no_primer);
	assert_int_equal(parse(&job, "--primer"), 0);
	assert_false(job.paint.no_primer);
}

static void operands_keep_their_order_among_options(void **state)
{
	CLEANUP(job__exit) struct job job = { 0 };
	AUTO_FREE char *operands = NULL;

	assert_int_equal(parse(&job, "north", "-g", "-", "--", "-v"), 0);
	operands = strlist__join(&job.operands, " ");
	assert_string_equal(operands, "north - -v");
	assert_true(job.paint.gloss);
}

static void an_optional_value_is_never_an_option_or_a_file(void **state)
{
	static const struct {
		char *first, *second;
		const char *tape;
		size_t nr_operands;
	} cases[] = {
		{ "-gtblue", "wall", "blue", 1 }, { "--tape=blue", "wall", "blue", 1 },
		{ "-gt", "blue", "blue", 0 },	  { "--tape", "blue", "blue", 0 },
		{ "-t", "-g", "paper", 0 },	  { "-t", "-", "paper", 1 },
		{ "-t", ".", "paper", 1 },	  { "wall", "--tape", "paper", 1 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CLEANUP(job__exit) struct job job = { 0 };

		assert_int_equal(parse(&job, cases[i].first, cases[i].second), 0);
		assert_string_equal(job.paint.tape, cases[i].tape);
		assert_int_equal(job.operands.len, cases[i].nr_operands);
	}
}

static void each_mistake_is_named(void **state)
{
	static char *const cases[][2] = {
		{ "--golss", "unknown option --golss; did you mean --gloss?" },
		{ "--color=red", "unknown option --color; did you mean --colour?" },
		{ "--ladder", "unknown option --ladder; see 'paint -h'" },
		{ "-gx", "unknown option -x; see 'paint -h'" },
		{ "--co", "--co is ambiguous: it could be --coats or --colour" },
		{ "--gloss=1", "--gloss takes no value" },
		{ "-n", "-n needs a value: N" },
		{ "--room", "--room needs a value: ROOM" },
		{ "-n-1", "-n: '-1' is not a whole number, 0 or more" },
		{ "--coats=", "--coats: '' is not a whole number, 0 or more" },
		{ "--coats=4294967296", "--coats: 4294967296 is too large" },
		{ "--colour=blue", "--colour: 'blue' is not one of: red, green" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CLEANUP(job__exit) struct job job = { 0 };

		assert_true(parse(&job, "wall", cases[i][0]) < 0);
		assert_string_equal(job.err.message, cases[i][1]);
	}
}

static void a_setting_reaches_only_its_option(void **state)
{
	CLEANUP(job__exit) struct job job = { 0 };

	assert_int_equal(options__configure(&options, "Paint.Coats", "2", &job, &job.err), 0);
	assert_int_equal(options__configure(&options, "wax.coats", "9", &job, &job.err), 0);
	assert_int_equal(job.paint.coats, 2);
}

static void help_comes_from_the_table(void **state)
{
	CLEANUP(job__exit) struct job job = { 0 };
	AUTO_FREE char *help = NULL;
	size_t size;
	FILE *out = open_memstream(&help, &size);

	assert_true(parse(&job, "-g", "--help", "--ladder") == OPTIONS_WANT_HELP);
	options__print_help(&options, out);
	fclose(out);
	assert_string_equal(
		help,
		"Usage: paint [OPTIONS] WALL...\n"
		"\n"
		"Paint:\n"
		"  -g, --gloss                 make it shine\n"
		"      --no-primer             skip the primer\n"
		"  -v                          say more\n"
		"  -n, --coats N               how often\n"
		"      --colour NAME           which\n"
		"                              NAME: red, green\n"
		"  -b, --brush A-VERY-LONG-NAME\n"
		"                              what with\n"
		"  -r, --room ROOM             where\n"
		"  -t, --tape [KIND]           mask the edges of windows, doors and all else that\n"
		"                              is to stay clean\n");
}

static void the_nearest_word_wins_and_a_far_one_is_no_guess(void **state)
{
	struct suggestion near = { .typed = "reprot" }, far = { .typed = "top" };

	suggestion__offer(&near, "repeat");
	suggestion__offer(&near, "report");
	suggestion__offer(&near, "reproof");
	assert_string_equal(near.nearest, "report");
	suggestion__offer(&far, "run");
	assert_null(far.nearest);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(values_reach_their_fields_in_every_spelling),
		cmocka_unit_test(flags_can_be_taken_back),
		cmocka_unit_test(operands_keep_their_order_among_options),
		cmocka_unit_test(an_optional_value_is_never_an_option_or_a_file),
		cmocka_unit_test(each_mistake_is_named),
		cmocka_unit_test(a_setting_reaches_only_its_option),
		cmocka_unit_test(help_comes_from_the_table),
		cmocka_unit_test(the_nearest_word_wins_and_a_far_one_is_no_guess),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
