// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "machine/space.h"

enum { ADDRESSES = 40000, MAPPINGS = 12000, LOOKUPS = 2000 };

/* All that was mapped, in order: the model that a space is held to. */
struct diary {
	VECTOR(struct mapping) mappings;
	struct space space;
	struct arena arena;
};

static void diary__exit(struct diary *diary)
{
	vector__exit(&diary->mappings);
	space__exit(&diary->space);
	arena__exit(&diary->arena);
}

/* Times mostly rise, as in a recording whose side band comes a little late. */
static void diary__fill(struct diary *diary, unsigned int *seed, uint64_t span, uint64_t longest)
{
	for (uint32_t i = 1; i <= MAPPINGS; i++) {
		struct mapping mapping = { .start = rand_r(seed) % span, .object = i };

		mapping.end = mapping.start + 1 + rand_r(seed) % (i % 100 ? 2 : longest);
		mapping.from = i + rand_r(seed) % 20;
		vector__push(&diary->mappings, mapping);
		space__map(&diary->space, &mapping, &diary->arena);
	}
}

static uint32_t diary__object(const struct diary *diary, uint64_t address, uint64_t time)
{
	uint32_t object = 0;

	vector__for_each(&diary->mappings, mapping)
		if (mapping->start <= address && address < mapping->end && mapping->from <= time)
			object = mapping->object;
	return object;
}

static void diary__check(const struct diary *diary, unsigned int *seed, uint64_t span)
{
	for (int i = 0; i < LOOKUPS; i++) {
		uint64_t address = rand_r(seed) % span, time = rand_r(seed) % MAPPINGS;
		struct mapping found = space__find(&diary->space, address, time);

		assert_true(mapping__covers(&found, address, time));
		assert_int_equal(found.object, diary__object(diary, address, time));
		assert_int_equal(found.object, diary__object(diary, found.start, found.from));
		assert_int_equal(found.object,
				 diary__object(diary, found.end - 1, found.until - 1));
	}
}

static void the_latest_mapping_that_had_begun_wins_however_many_there_are(void **state)
{
	static const uint64_t shapes[][2] = { { 8, 8 }, { ADDRESSES, 2 }, { ADDRESSES, 4000 } };
	unsigned int seed = 1;

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		CLEANUP(diary__exit) struct diary diary = { 0 };

		diary__fill(&diary, &seed, shapes[i][0], shapes[i][1]);
		diary__check(&diary, &seed, shapes[i][0]);
	}
}

static void a_child_sees_its_parent_as_it_was_at_the_fork(void **state)
{
	CLEANUP(diary__exit) struct diary parent = { 0 };
	struct space child = { 0 };
	unsigned int seed = 2;

	diary__fill(&parent, &seed, ADDRESSES, 4000);
	space__inherit(&child, &parent.space, MAPPINGS / 2);
	for (uint64_t address = 0; address < ADDRESSES; address += 37) {
		struct mapping found = space__find(&child, address, MAPPINGS);

		assert_int_equal(found.object, diary__object(&parent, address, MAPPINGS / 2));
		assert_int_equal(found.until, UINT64_MAX);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_latest_mapping_that_had_begun_wins_however_many_there_are),
		cmocka_unit_test(a_child_sees_its_parent_as_it_was_at_the_fork),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
