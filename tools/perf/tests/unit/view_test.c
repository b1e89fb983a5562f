// SPDX-License-Identifier: GPL-2.0
/* The view, on profiles that are built in memory, and the way that they reach it. */
#include <locale.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdarg.h>
#include <unistd.h>

#include "calltree/call-forest.h"
#include "profile/builder.h"
#include "ui/stdio/table.h"
#include "ui/view/browser-feed.h"

#include <cmocka.h>

struct fixture {
	struct profiles profiles;
	struct compare_opts opts;
	struct ui_opts ui;
	struct view_source source;
	struct view *view;
	struct error err;
	char *text;
	sem_t pipe_ends;
};

static int setup(void **state)
{
	struct fixture *f = xcalloc(1, sizeof(*f));

	f->source = (struct view_source){ &f->profiles, .compare = &f->opts, .ui = &f->ui,
					  .print = stdio__print_listing };
	*state = f;
	return sort_order__parse(&f->opts.sort, "sym", &f->err);
}

static int teardown(void **state)
{
	struct fixture *f = *state;

	view__delete(f->view);
	profiles__exit(&f->profiles);
	compare_opts__exit(&f->opts);
	free(f->text);
	free(f);
	return 0;
}

static void add_event(struct builder *builder, const char *name)
{
	uint32_t id = builder__string(builder, name);

	vector__push(&builder->profile->events, { .name = id, .counts = id, .unit = id });
}

/* Starts a profile. Its dsos are app and lib, and its threads boss and worker. */
static struct builder new_profile(const char *path)
{
	struct builder builder;

	builder__init(&builder, profile__new(path));
	builder.profile->is_named = true;
	for (int i = 0; i < 2; i++) {
		uint32_t comm = builder__string(&builder, i ? "worker" : "boss");
		uint32_t dso = builder__string(&builder, i ? "lib" : "app");
		struct profile_thread thread = { .pid = 1, .tid = 1 + i, .comm = comm };

		vector__push(&builder.profile->dsos, { .name = dso, .path = dso });
		builder__labels(&builder, &(struct labels){ comm, .thread = builder__thread(
									  &builder, &thread) });
	}
	add_event(&builder, "cycles");
	return builder;
}

/* A function is a letter. The capitals are in lib. */
static uint32_t add_frame(struct builder *builder, char letter)
{
	struct frame frame = { .key = { letter, letter < 'a' ? 2 : 1, '.' } };
	struct function function = { .key = { letter, frame.key.dso,
					      .name = builder__string(builder,
								      (char[]){ letter, 0 }) } };

	frame.function = builder__function(builder, &function);
	return builder__frame(builder, &frame);
}

/* A sample of the latest event. @stack starts with the running function; t starts the worker. */
static void add_stack(struct builder *builder, const char *stack, uint64_t period)
{
	for (const char *letter = stack; *letter; letter++)
		vector__push(&builder->stack, add_frame(builder, *letter));

	struct sample_key key = builder__take_stack(builder);

	key.event = builder->profile->events.len - 1;
	key.labels = ends_with(stack, "t");
	builder__add(builder, &key, &(struct cost){ 1, period, 0 });
}

static void add_run(struct builder *builder, uint64_t in_a, uint64_t in_b)
{
	add_stack(builder, "apm", in_a);
	add_stack(builder, "aqm", 5);
	add_stack(builder, "Bm", in_b);
	add_stack(builder, "Ct", 15);
	add_stack(builder, "d", 10);
}

static struct profile *new_run(const char *path, uint64_t in_a, uint64_t in_b)
{
	CLEANUP(builder__exit) struct builder builder = new_profile(path);

	add_run(&builder, in_a, in_b);
	return builder.profile;
}

static struct view *open_pair(struct fixture *f)
{
	vector__push(&f->profiles, new_run("old", 50, 20));
	vector__push(&f->profiles, new_run("new", 130, 40));
	f->view = view__new(&f->source, &f->err);
	assert_non_null(f->view);
	return f->view;
}

/* The name of each line, with + or - if it folds, and > if it is selected. */
static const char *lines(struct fixture *f, struct view *view)
{
	CLEANUP(strlist__exit) struct strlist all = { 0 };
	struct hpp_cell cell;

	for (size_t i = 0; i < view__nr_lines(view); i++) {
		const char *marks[] = { [FOLD_NONE] = "", [FOLD_CLOSED] = "+", [FOLD_OPEN] = "-" };

		view__cell(view, i, view__tree_column(view), &cell);
		strlist__printf(&all, "%s%.*s%s%s", i == view__selection(view) ? ">" : "",
				(int)view__depth(view, i), "........", cell.name,
				marks[view__fold(view, i)]);
	}
	free(f->text);
	return f->text = strlist__join(&all, " ");
}

static const char *after(struct fixture *f, enum view_action action)
{
	assert_null(view__act(f->view, action));
	return lines(f, f->view);
}

static const char *figure(struct fixture *f, size_t line, size_t column)
{
	struct hpp_cell cell;

	view__cell(f->view, line, &view__columns(f->view)->columns.items[column], &cell);
	free(f->text);
	return f->text = xstrdup(cell.figure);
}

static void sorting_keeps_the_selection_on_its_row(void **state)
{
	struct fixture *f = *state;

	assert_string_equal(lines(f, open_pair(f)), ">a+ C+ d B+");
	assert_string_equal(after(f, VIEW_REVERSE), "B+ d C+ >a+");
	assert_string_equal(after(f, VIEW_SORT_NEXT), "B+ C+ >a+ d");
	assert_string_equal(after(f, VIEW_SORT_NEXT), ">a+ B+ C+ d");
	assert_string_equal(after(f, VIEW_NEXT_METHOD), ">a+ B+ C+ d");
}

static void methods_come_round_and_reach_the_nodes(void **state)
{
	static const char *const figures[] = { "+15.00%", "2.600000", "80", NULL, "+15.00%" };
	struct fixture *f = *state;

	open_pair(f);
	after(f, VIEW_TOGGLE_FOLD);
	view__select(f->view, 1);
	for (size_t i = 0; i < ARRAY_SIZE(figures); i++) {
		assert_non_null(strstr(after(f, VIEW_NEXT_METHOD), "a- >.p+"));
		if (figures[i])
			assert_string_equal(figure(f, view__selection(f->view), 2), figures[i]);
		else
			assert_non_null(strstr(view__title(f->view), "change"));
	}
}

static void a_search_filters_rows_and_gives_the_selection_back(void **state)
{
	struct fixture *f = *state;

	view__select(open_pair(f), 2);
	view__search(f->view, "b");
	assert_string_equal(lines(f, f->view), ">B+");
	view__search(f->view, "none");
	assert_null(view__selected_row(f->view));
	assert_string_equal(view__act(f->view, VIEW_ZOOM_DSO), "No row is selected");
	view__search(f->view, "");
	assert_string_equal(lines(f, f->view), "a+ C+ >d B+");
}

static void zooms_nest_and_percentages_can_follow_them(void **state)
{
	struct fixture *f = *state;

	view__select(open_pair(f), 1);
	assert_string_equal(after(f, VIEW_ZOOM_DSO), ">C+ B+");
	assert_string_equal(figure(f, 0, 0), "15.00%");
	after(f, VIEW_TOGGLE_RELATIVE);
	assert_string_equal(figure(f, view__selection(f->view), 0), "42.86%");
	assert_string_equal(after(f, VIEW_ZOOM_THREAD), ">C+");
	assert_string_equal(
		view__title(f->view),
		"old vs new: cycles, delta-abs, self, callers, dso lib, comm worker, relative");
	after(f, VIEW_ZOOM_OUT);
	assert_string_equal(after(f, VIEW_ZOOM_DSO), "a+ >C+ d B+");
	assert_non_null(view__refusal(f->view, VIEW_ZOOM_OUT));
}

static void a_zoom_stays_within_the_filters_of_the_command_line(void **state)
{
	struct fixture *f = *state;

	assert_int_equal(filter_opts__parse(&f->opts.filters, NAME_SYMBOL, "B,a", &f->err), 0);
	view__select(open_pair(f), 1);
	assert_string_equal(after(f, VIEW_ZOOM_DSO), ">B+");
	assert_string_equal(after(f, VIEW_ZOOM_OUT), "a+ >B+");
}

static void trees_unfold_in_either_direction(void **state)
{
	struct fixture *f = *state;

	open_pair(f);
	assert_string_equal(after(f, VIEW_TOGGLE_FOLD), ">a- .p+ .q+ C+ d B+");
	assert_string_equal(view__branches(f->view, 2), "└─ ");
	assert_string_equal(after(f, VIEW_UNFOLD_ALL), ">a- .p- ..m .q- ..m C- .t d B- .m");
	view__select(f->view, 6);
	assert_string_equal(after(f, VIEW_FOLD_ALL), "a+ >C+ d B+");
	view__search(f->view, "m");
	assert_string_equal(after(f, VIEW_TOGGLE_INCLUSIVE), ">m+");
	assert_string_equal(after(f, VIEW_UNFOLD_BELOW), ">m- .p- ..a .B .q- ..a");
	assert_string_equal(after(f, VIEW_TOGGLE_CALLERS), ">m");
}

static void a_switch_back_finds_its_result_but_follows_all_that_changed_since(void **state)
{
	struct fixture *f = *state;
	const struct result *self = view__result(open_pair(f));

	assert_string_equal(after(f, VIEW_TOGGLE_FOLD), ">a- .p+ .q+ C+ d B+");
	after(f, VIEW_TOGGLE_INCLUSIVE);
	after(f, VIEW_NEXT_METHOD);
	after(f, VIEW_NEXT_METHOD);
	after(f, VIEW_REVERSE);
	assert_string_equal(after(f, VIEW_TOGGLE_INCLUSIVE), "C+ d B+ >a- .p+ .q+");
	assert_ptr_equal(view__result(f->view), self);
	assert_string_equal(figure(f, 3, 2), "2.454545");

	after(f, VIEW_ZOOM_DSO);
	assert_null(strchr(after(f, VIEW_TOGGLE_INCLUSIVE), 'B'));
}

static void assert_marks_agree_with_trees(struct view *view)
{
	const struct result *result = view__result(view);

	for (size_t i = 0; i < view__nr_lines(view); i++) {
		view__select(view, i);

		SCOPED(call_tree) tree = call_tree__of_row(
			result, view__columns(view)->table, view__selected_row(view),
			tree_opts__view(&result->opts->trees, result->inclusive));

		assert_int_equal(view__fold(view, i) != FOLD_NONE,
				 call_tree__next(tree, tree->root) != NULL);
	}
}

static void exactly_the_rows_with_children_have_a_mark(void **state)
{
	struct fixture *f = *state;
	unsigned int seed = 6;

	for (int side = 0; side < 2; side++) {
		CLEANUP(builder__exit) struct builder builder = new_profile("random");

		vector__push(&f->profiles, builder.profile);
		for (int i = 0; i < 60; i++) {
			char stack[8] = "";

			for (int depth = rand_r(&seed) % 5; depth >= 0; depth--)
				stack[depth] = "abcdefghijABCDEt"[rand_r(&seed) % 16];
			add_stack(&builder, stack, 1 + rand_r(&seed) % 9);
		}
	}
	f->opts.trees.has_limit = true;
	for (int round = 0; round < 24; round++) {
		assert_int_equal(
			sort_order__parse(&f->opts.sort, round % 2 ? "sym" : "comm,dso", &f->err),
			0);
		f->opts.trees.limit = round * 0.3;

		SCOPED(view) view = view__new(&f->source, &f->err);

		for (int i = 0; i < 4; i++) {
			assert_marks_agree_with_trees(view);
			view__act(view, i % 2 ? VIEW_TOGGLE_INCLUSIVE : VIEW_TOGGLE_CALLERS);
		}
	}
}

static void each_event_keeps_its_own_place(void **state)
{
	struct fixture *f = *state;
	CLEANUP(builder__exit) struct builder builder = new_profile("only");

	vector__push(&f->profiles, builder.profile);
	add_run(&builder, 50, 20);
	add_event(&builder, "faults");
	add_stack(&builder, "am", 1);
	f->opts.children = CHILDREN_OFF;
	f->view = view__new(&f->source, &f->err);
	view__select(f->view, 1);
	assert_string_equal(after(f, VIEW_TOGGLE_FOLD), "a+ >B- .m C+ d");
	assert_string_equal(after(f, VIEW_NEXT_EVENT), ">a+");
	after(f, VIEW_REVERSE);
	assert_string_equal(after(f, VIEW_PREVIOUS_EVENT), "d C+ >B- .m a+");
	assert_non_null(view__refusal(f->view, VIEW_NEXT_METHOD));
}

static void an_input_that_lacks_something_loses_only_that_action(void **state)
{
	struct fixture *f = *state;
	CLEANUP(builder__exit) struct builder builder = new_profile("flat");

	vector__push(&f->profiles, builder.profile);
	add_stack(&builder, "a", 1);
	builder.profile->lacks = NEED_DSO | NEED_COMM | NEED_THREAD;
	f->view = view__new(&f->source, &f->err);
	assert_non_null(view__act(f->view, VIEW_ZOOM_DSO));
	assert_non_null(view__act(f->view, VIEW_ZOOM_THREAD));
	assert_non_null(view__act(f->view, VIEW_UNFOLD_ALL));
	assert_string_equal(after(f, VIEW_SORT_NEXT), ">a");
}

static void printing_takes_the_next_free_name(void **state)
{
	char folder[] = "/tmp/perfdelta-view.XXXXXX", printed[256] = "";
	AUTO_FREE char *before = getcwd(NULL, 0);
	struct fixture *f = *state;
	FILE *file;

	f->ui = (struct ui_opts){ .separator = "|", .quiet = true };
	assert_int_equal(chdir(mkdtemp(folder)), 0);
	assert_string_equal(view__act(open_pair(f), VIEW_PRINT), "perf.hist.0 written");
	view__search(f->view, "B");
	after(f, VIEW_TOGGLE_FOLD);
	assert_string_equal(view__act(f->view, VIEW_PRINT), "perf.hist.1 written");
	file = allocated(fopen("perf.hist.1", "re"));
	assert_true(fread(printed, 1, sizeof(printed) - 1, file));
	fclose(file);
	assert_false(unlink("perf.hist.0") || unlink("perf.hist.1") || chdir(before) ||
		     rmdir(folder));
	assert_string_equal(printed, "20.00|20.00|+0.00%|[.] B\n20.00|20.00|+0.00%|└─ m\n");
}

static void a_refresh_stays_at_the_top_until_a_row_is_chosen(void **state)
{
	struct fixture *f = *state;
	struct view *view = open_pair(f);
	struct profile *earlier = f->profiles.items[1];

	f->profiles.items[1] = new_run("new", 130, 400);
	assert_int_equal(view__refresh(view, &f->source, &f->err), 0);
	assert_string_equal(lines(f, view), ">B+ a+ C+ d");
	profile__delete(earlier);
}

static int load_live(struct browser *browser, void *context, struct error *err)
{
	struct fixture *f = context;

	browser__offer(browser, 0, new_run("old", 50, 20), true);
	browser__offer(browser, 1, new_run("-", 130, 40), false);
	sem_wait(&f->pipe_ends);
	browser__offer(browser, 1, new_run("-", 130, 400), true);
	return 0;
}

static struct view *await_change(struct browser *browser)
{
	struct worker worker = { 0 };
	enum browser_news news;

	while ((news = browser__poll(browser)) != BROWSER_DELIVERED) {
		assert_int_not_equal(news, BROWSER_FAILED);
		usleep(1000);
	}
	worker__start(&worker, browser__update(browser));
	while (!worker__wait(&worker, 1))
		;
	return browser__view(browser);
}

static void a_refresh_keeps_sort_zoom_folds_and_selection(void **state)
{
	struct fixture *f = *state;
	struct strlist paths = { (char *[]){ "old", "-" }, .len = 2 };
	SCOPED(browser) browser =
		browser__new(&(struct browser_opts){ &paths, f->source, load_live, .context = f });
	struct view *view;

	sem_init(&f->pipe_ends, 0, 0);
	browser__start(browser);
	view = await_change(browser);
	assert_true(starts_with(view__title(view), "[live] old vs -"));
	assert_true(browser__finish(browser, &f->err).is_loading);
	view__act(view, VIEW_ZOOM_THREAD);
	view__act(view, VIEW_TOGGLE_FOLD);
	view__select(view, 2);
	view__sort(view, 1, true);
	assert_string_equal(lines(f, view), "d B+ a- .p+ >.q+");

	sem_post(&f->pipe_ends);
	assert_string_equal(lines(f, await_change(browser)), "d a- .p+ >.q+ B+");
	assert_true(starts_with(view__title(view), "[ended] "));
	assert_int_equal(browser__poll(browser), BROWSER_UNCHANGED);
}

static void await_semaphore(void *semaphore)
{
	sem_wait(semaphore);
}

static void a_worker_does_not_hold_up_its_caller(void **state)
{
	struct worker worker = { 0 };
	sem_t may_end;

	sem_init(&may_end, 0, 0);
	assert_false(worker__start(
		&worker, (struct ui_task){ "Waiting", await_semaphore, .context = &may_end }));
	assert_false(worker__wait(&worker, 0));
	sem_post(&may_end);
	while (!worker__wait(&worker, 1))
		;
	assert_false(worker.is_busy);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(sorting_keeps_the_selection_on_its_row),
		TEST(methods_come_round_and_reach_the_nodes),
		TEST(a_search_filters_rows_and_gives_the_selection_back),
		TEST(zooms_nest_and_percentages_can_follow_them),
		TEST(a_zoom_stays_within_the_filters_of_the_command_line),
		TEST(trees_unfold_in_either_direction),
		TEST(a_switch_back_finds_its_result_but_follows_all_that_changed_since),
		TEST(exactly_the_rows_with_children_have_a_mark),
		TEST(each_event_keeps_its_own_place),
		TEST(an_input_that_lacks_something_loses_only_that_action),
		TEST(printing_takes_the_next_free_name),
		TEST(a_refresh_stays_at_the_top_until_a_row_is_chosen),
		TEST(a_refresh_keeps_sort_zoom_folds_and_selection),
		TEST(a_worker_does_not_hold_up_its_caller),
	};

	setlocale(LC_CTYPE, "C.UTF-8");
	return cmocka_run_group_tests(tests, NULL, NULL);
}
