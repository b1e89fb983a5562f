// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <unistd.h>

#include <cmocka.h>

#include "lib/cursor.h"
#include "lib/error.h"
#include "lib/parallel.h"
#include "lib/pool.h"
#include "lib/strlist.h"
#include "lib/trial-run.h"
#include "lib/window.h"

enum { MANY = 50000 };

static void short_read_yields_zero_and_overrun_sticks(void **state)
{
	const uint8_t bytes[12] = { [8] = 0xff };
	struct cursor c = { .data = bytes, .size = sizeof(bytes), .pos = 8 };

	assert_int_equal(cursor__u64(&c), 0);
	assert_int_equal(cursor__u8(&c), 0);
	assert_true(c.overrun);
	assert_int_equal(c.pos, 8);
	assert_int_equal(cursor__left(&c), 0);
}

static void cursor_reads_unaligned_fields_in_the_other_byte_order(void **state)
{
	const uint8_t bytes[] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
	struct cursor c = { .data = bytes, .size = sizeof(bytes) };

	c.swap = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
	assert_int_equal(cursor__u8(&c), 0x01);
	assert_int_equal(cursor__u16(&c), 0x0203);
	assert_int_equal(cursor__u32(&c), 0x04050607);
	assert_int_equal(cursor__u64(&c), 0x08090a0b0c0d0e0f);
	assert_false(c.overrun);
}

static void array_whose_size_wraps_around_is_an_overrun(void **state)
{
	const uint8_t bytes[16] = { 0 };
	struct cursor c = { .data = bytes, .size = sizeof(bytes) };

	assert_null(cursor__array(&c, (1ULL << 61) + 1, 8));
	assert_true(c.overrun);
}

static void overrun_in_a_slice_spares_its_parent(void **state)
{
	const uint8_t bytes[] = { 1, 2, 3 };
	struct cursor c = { .data = bytes, .size = sizeof(bytes) };
	struct cursor slice = cursor__slice(&c, 1);

	assert_int_equal(cursor__u16(&slice), 0);
	assert_true(slice.overrun);
	assert_int_equal(cursor__u8(&c), 2);
	assert_true(cursor__slice(&c, 2).overrun);
}

static void string_without_its_nul_is_an_overrun(void **state)
{
	const uint8_t bytes[] = { 'a', 0, 'b' };
	struct cursor c = { .data = bytes, .size = sizeof(bytes) };

	assert_string_equal(cursor__string(&c), "a");
	assert_string_equal(cursor__string(&c), "");
	assert_true(c.overrun);
}

static void error_names_file_offset_and_cause(void **state)
{
	struct error err = { 0 };

	assert_int_equal(error__at(&err, -EBADMSG, "a.data", 0x1a8, "size %d", 4), -EBADMSG);
	assert_string_equal(err.message, "a.data: offset 0x1a8: size 4");
	errno = ENOENT;
	assert_int_equal(error__system(&err, "b.data"), -ENOENT);
	assert_string_equal(err.message, "b.data: No such file or directory");
}

static void long_error_is_cut_to_fit(void **state)
{
	struct error err = { 0 };

	error__printf_at(&err, "a.data", 0, "%*s", MANY, "");
	assert_int_equal(strlen(err.message), sizeof(err.message) - 1);
}

static void vector_can_push_one_of_its_own_items_while_it_grows(void **state)
{
	VECTOR(int) numbers = { 0 };

	vector__push(&numbers, 0);
	for (int i = 1; i < MANY; i++)
		vector__push(&numbers, *vector__last(&numbers) + 1);
	vector__for_each(&numbers, number)
		assert_int_equal(*number, number - numbers.items);
	assert_int_equal(numbers.len, MANY);
	vector__exit(&numbers);
}

static void vector_inserts_at_either_end_and_between(void **state)
{
	const int some[] = { 2, 4 }, all[] = { 1, 2, 3, 4, 5 };
	VECTOR(int) numbers = { 0 };

	vector__append(&numbers, some, ARRAY_SIZE(some));
	vector__insert(&numbers, 0, 1);
	vector__insert(&numbers, 2, 3);
	vector__insert(&numbers, 4, 5);
	assert_int_equal(numbers.len, ARRAY_SIZE(all));
	assert_memory_equal(numbers.items, all, sizeof(all));
	vector__exit(&numbers);
}

struct pair {
	int key, value;
};

static int pair__compare(const void *a, const void *b, void *context)
{
	return compare(((const struct pair *)a)->key, ((const struct pair *)b)->key);
}

static void search_of_a_sorted_vector_counts_equal_items(void **state)
{
	const struct pair unsorted[] = { { .key = 30 }, { .key = 10 }, { .key = 10 } };
	VECTOR(struct pair) pairs = { 0 };

	vector__append(&pairs, unsorted, ARRAY_SIZE(unsorted));
	vector__sort(&pairs, pair__compare, NULL);
	assert_int_equal(vector__count_up_to(&pairs, key, 9), 0);
	assert_int_equal(vector__count_up_to(&pairs, key, 10), 2);
	assert_int_equal(vector__count_up_to(&pairs, key, 31), 3);
	vector__exit(&pairs);
}

static void hashmap_keeps_ids_and_values_as_it_grows(void **state)
{
	HASHMAP(struct pair) map = { 0 };
	int absent = 1;

	assert_null(hashmap__find(&map, &absent));
	for (int i = 0; i < 2 * MANY; i++) {
		int key = i % MANY * 4096;

		hashmap__findnew(&map, &key)->value++;
		assert_int_equal(hashmap__id(&map, &key), i % MANY);
	}
	assert_int_equal(map.len, MANY);
	vector__for_each(&map, pair)
		assert_int_equal(pair->value, 2);
	assert_null(hashmap__find(&map, &absent));
	hashmap__exit(&map);
}

static void pool_gives_equal_ids_to_equal_contents_only(void **state)
{
	CLEANUP(pool__exit) struct pool pool = { 0 };

	assert_int_equal(pool__add_string(&pool, ""), 0);
	assert_int_equal(pool__add_string(&pool, "f1"), 1);
	assert_int_equal(pool__printf(&pool, "f%d", 1), 1);
	assert_int_equal(pool__find(&pool, "f1", 3), 0);
	assert_int_equal(pool__add(&pool, "f1", 3), 2);
	assert_int_equal(pool__size(&pool, 2), 3);
	assert_int_equal(pool__count(&pool), 3);
}

static void pool_contents_never_move(void **state)
{
	CLEANUP(pool__exit) struct pool pool = { 0 };
	const char *first = pool__string(&pool, pool__add_string(&pool, "first"));

	for (int i = 0; i < MANY; i++)
		assert_int_equal(pool__printf(&pool, "%d", i), i + 2);
	assert_ptr_equal(pool__string(&pool, 1), first);
	assert_string_equal(first, "first");
}

static void arena_memory_of_any_size_is_zeroed_and_aligned(void **state)
{
	CLEANUP(arena__exit) struct arena arena = { 0 };

	for (size_t size = 1; size < 8 << 20; size *= 3) {
		char *bytes = arena__alloc(&arena, size);

		assert_int_equal((uintptr_t)bytes % sizeof(uint64_t), 0);
		assert_int_equal(bytes[0] | bytes[size - 1], 0);
		memset(bytes, 1, size);
	}
}

static void strlist_joins_its_items_in_order(void **state)
{
	CLEANUP(strlist__exit) struct strlist list = { 0 };

	strlist__add(&list, "a");
	strlist__printf(&list, "b%d", 2);

	AUTO_FREE char *joined = strlist__join(&list, ", ");

	assert_string_equal(joined, "a, b2");
	assert_true(strlist__has(&list, "b2"));
	assert_false(strlist__has(&list, "b"));
}

static void count_visit(size_t index, void *visits)
{
	((atomic_int *)visits)[index]++;
}

static void parallel_for_runs_each_job_once(void **state)
{
	atomic_int visits[100] = { 0 };

	parallel_for(0, 4, count_visit, visits);
	parallel_for(ARRAY_SIZE(visits), 4, count_visit, visits);
	for (size_t i = 0; i < ARRAY_SIZE(visits); i++)
		assert_int_equal(visits[i], 1);
}

static void a_pipe_is_copied_only_up_to_a_limit(void **state)
{
	for (uint64_t limit = 4; limit <= 5; limit++) {
		CLEANUP(window__exit) struct window window = { 0 };
		struct error err;
		int ends[2];

		assert_int_equal(pipe(ends), 0);
		assert_int_equal(write(ends[1], "12345", 5), 5);
		assert_int_equal(window__open_fd(&window, "pipe", ends[0], &err), 0);
		close(ends[0]);
		close(ends[1]);
		assert_int_equal(window__make_seekable(&window, limit, &err),
				 limit < 5 ? -EFBIG : 0);
		assert_int_equal(window__is_seekable(&window), limit == 5);
	}
}

static void loop_while_set(void *flag)
{
	while (*(volatile bool *)flag)
		;
}

static void trial_run_is_timed_though_every_signal_is_blocked(void **state)
{
	sigset_t all, before;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	assert_false(survives_trial_run(loop_while_set, &(bool){ true }, 10));
	assert_true(survives_trial_run(loop_while_set, &(bool){ false }, 10000));
	sigprocmask(SIG_SETMASK, &before, NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(short_read_yields_zero_and_overrun_sticks),
		cmocka_unit_test(cursor_reads_unaligned_fields_in_the_other_byte_order),
		cmocka_unit_test(array_whose_size_wraps_around_is_an_overrun),
		cmocka_unit_test(overrun_in_a_slice_spares_its_parent),
		cmocka_unit_test(string_without_its_nul_is_an_overrun),
		cmocka_unit_test(error_names_file_offset_and_cause),
		cmocka_unit_test(long_error_is_cut_to_fit),
		cmocka_unit_test(vector_can_push_one_of_its_own_items_while_it_grows),
		cmocka_unit_test(vector_inserts_at_either_end_and_between),
		cmocka_unit_test(search_of_a_sorted_vector_counts_equal_items),
		cmocka_unit_test(hashmap_keeps_ids_and_values_as_it_grows),
		cmocka_unit_test(pool_gives_equal_ids_to_equal_contents_only),
		cmocka_unit_test(pool_contents_never_move),
		cmocka_unit_test(arena_memory_of_any_size_is_zeroed_and_aligned),
		cmocka_unit_test(strlist_joins_its_items_in_order),
		cmocka_unit_test(parallel_for_runs_each_job_once),
		cmocka_unit_test(a_pipe_is_copied_only_up_to_a_limit),
		cmocka_unit_test(trial_run_is_timed_though_every_signal_is_blocked),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
