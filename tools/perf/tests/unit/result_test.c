// SPDX-License-Identifier: GPL-2.0
/* From profiles that are built in memory to the printed rows. */
#include <setjmp.h>
#include <stdarg.h>

#include "calltree/call-forest.h"
#include "compare/build.h"
#include "profile/builder.h"
#include "ui/ui.h"

#include <cmocka.h>

struct fixture {
	struct profiles profiles;
	struct builder builder; /* Of the latest profile. */
	struct compare_opts opts;
	struct ui_opts ui;
	struct result *result;
	struct error err;
	char *printed;
};

static int setup(void **state)
{
	struct fixture *f = xcalloc(1, sizeof(*f));

	f->ui = (struct ui_opts){ .separator = "|", .quiet = true };
	*state = f;
	return sort_order__parse(&f->opts.sort, "sym", &f->err);
}

static int teardown(void **state)
{
	struct fixture *f = *state;

	builder__exit(&f->builder);
	result__delete(f->result);
	vector__for_each(&f->profiles, profile)
		profile__delete(*profile);
	vector__exit(&f->profiles);
	compare_opts__exit(&f->opts);
	free(f->printed);
	free(f);
	return 0;
}

/* An event counts what its name says before any colon. */
static void add_event(struct fixture *f, const char *name)
{
	struct profile *profile = *vector__last(&f->profiles);
	struct profile_event event = {
		.name = builder__string(&f->builder, name),
		.counts = pool__add(&profile->strings, name, strcspn(name, ":")),
		.unit = builder__string(&f->builder, "events"),
		.dummy = !strcmp(name, "dummy"),
	};

	vector__push(&profile->events, event);
}

static void add_profile(struct fixture *f, const char *path, const char *event)
{
	struct profile *profile = profile__new(path);

	vector__push(&f->profiles, profile);
	builder__exit(&f->builder);
	builder__init(&f->builder, profile);
	add_event(f, event);
}

/* Adds a caller to the next sample's stack. Without @symbol, it is the bare address 0x10. */
static void add_frame(struct fixture *f, const char *dso, const char *symbol)
{
	struct builder *builder = &f->builder;
	struct frame frame = { { 0x10, builder->profile->dsos.len, '.' }, .function = NO_FUNCTION };
	struct function function = { .key = { .dso = frame.key.dso,
					      .name = builder__string(builder, symbol ?: "") } };

	vector__push(&builder->profile->dsos, { .name = builder__string(builder, dso) });
	if (symbol)
		frame.function = builder__function(builder, &function);
	vector__push(&builder->stack, builder__frame(builder, &frame));
}

/* One sample of the latest event, with the frames that were added since the last. */
static void end_sample(struct fixture *f, uint64_t period)
{
	struct sample_key key = builder__take_stack(&f->builder);

	key.event = f->builder.profile->events.len - 1;
	key.labels = builder__no_labels(&f->builder);
	builder__add(&f->builder, &key, &(struct cost){ 1, period, 0 });
}

static void add_sample(struct fixture *f, const char *dso, const char *symbol, uint64_t period)
{
	add_frame(f, dso, symbol);
	end_sample(f, period);
}

static void add_pair(struct fixture *f)
{
	add_profile(f, "old", "cycles");
	add_sample(f, "app", "steady", 50);
	add_sample(f, "app", "gone", 40);
	add_sample(f, "[vdso]", "grew", 10);
	add_profile(f, "new", "cycles");
	add_sample(f, "[vdso]", "grew", 90);
	add_sample(f, "app", "added", 60);
	add_sample(f, "app", "steady", 50);
}

static const char *print(struct fixture *f)
{
	size_t size;
	FILE *out = open_memstream(&f->printed, &size);

	f->result = result__new(&f->profiles, NULL, &f->opts, &f->err);
	assert_non_null(f->result);
	ui__print(f->result, &f->ui, out);
	fclose(out);
	return f->printed;
}

static void add_filter(struct fixture *f, enum name_kind kind, const char *list)
{
	assert_int_equal(filter_opts__parse(&f->opts.filters, kind, list, &f->err), 0);
}

static void a_vanished_row_shows_its_whole_share_and_sorts_by_it(void **state)
{
	struct fixture *f = *state;

	add_pair(f);
	f->ui = (struct ui_opts){ 0 };
	assert_string_equal(print(f),
			    "# Event 'cycles'\n"
			    "# Total: 100 events (3 samples) -> 200 events (+100.0%, 3 samples)\n"
			    "# 40% of the old cost is in rows that the new side does not have\n"
			    "# 30% of the new cost is in rows that the old side does not have\n"
			    "#\n"
			    "# Baseline  Delta Abs  Symbol\n"
			    "# ........  .........  ..........\n"
			    "#\n"
			    "    40.00%    -40.00%  [.] gone\n"
			    "    10.00%    +35.00%  [.] grew\n"
			    "              +30.00%  [.] added\n"
			    "    50.00%    -25.00%  [.] steady\n");
}

static void baseline_only_leaves_shares_and_ranks_as_they_were(void **state)
{
	struct fixture *f = *state;

	add_pair(f);
	f->opts.baseline_only = f->opts.displacement = true;
	assert_string_equal(print(f), "10.00|+35.00%|-2|[.] grew\n"
				      "50.00|-25.00%|+2|[.] steady\n");
}

static void rows_without_a_weighted_diff_come_last(void **state)
{
	struct fixture *f = *state;

	add_pair(f);
	f->ui.columns.formula = true;
	assert_int_equal(compare_opts__parse_compute(&f->opts, "+wdiff:2,3", &f->err), 0);
	assert_string_equal(print(f), "10.00|250|(90 * 3) - (10 * 2)|[.] grew\n"
				      "50.00|50|(50 * 3) - (50 * 2)|[.] steady\n"
				      "40.00|-80|(0 * 3) - (40 * 2)|[.] gone\n"
				      "|N/A|(60 * 3) - (0 * 2)|[.] added\n");
}

static void a_side_that_lacks_the_event_has_blank_cells(void **state)
{
	struct fixture *f = *state;

	add_pair(f);
	add_profile(f, "other", "faults");
	add_filter(f, NAME_SYMBOL, "gone");
	assert_string_equal(print(f), "40.00|-40.00%||[.] gone\n");
	assert_int_equal(f->result->warnings.len, 2);
}

static void one_filter_value_hides_its_column_and_can_be_the_whole(void **state)
{
	struct fixture *f = *state;

	add_pair(f);
	f->opts.sort = (struct sort_order){ 0 };
	f->opts.relative = true;
	add_filter(f, NAME_DSO, "[vdso]");
	assert_string_equal(print(f), "100.00|+0.00%|[.] grew\n");
}

static void a_glob_keeps_its_column_and_may_start_with_a_bracket(void **state)
{
	struct fixture *f = *state;

	add_pair(f);
	f->opts.sort = (struct sort_order){ 0 };
	add_filter(f, NAME_DSO, "[vd*]");
	assert_string_equal(print(f), "10.00|+35.00%|[vdso]|[.] grew\n");
}

static void a_filter_list_keeps_commas_within_brackets_and_warns_of_misses(void **state)
{
	struct fixture *f = *state;

	add_profile(f, "only", "cycles");
	add_sample(f, "app", "operator<", 4);
	add_sample(f, "app", "map<int, int>::at", 3);
	add_sample(f, "app", "operator>", 2);
	add_sample(f, "app", "main", 1);
	add_filter(f, NAME_SYMBOL, "operator<,operator>, map<int, int>::at ,,mian");
	assert_string_equal(print(f), "40.00%|[.] operator<\n"
				      "30.00%|[.] map<int, int>::at\n"
				      "20.00%|[.] operator>\n");
	assert_int_equal(f->result->warnings.len, 1);
	assert_non_null(strstr(f->result->warnings.items[0], "matches 'mian':"));
}

static void functions_sum_by_short_name_but_addresses_stay_with_their_dso(void **state)
{
	struct fixture *f = *state;

	f->opts.names.match = MATCH_EXACT;
	add_profile(f, "only", "cycles");
	add_sample(f, "a", "_Z3mixi", 3);
	add_sample(f, "a", "_Z3mixd", 4);
	add_sample(f, "a", NULL, 2);
	add_sample(f, "b", NULL, 1);
	assert_string_equal(print(f), "70.00%|[.] mix\n"
				      "20.00%|[.] 0x0000000000000010\n"
				      "10.00%|[.] 0x0000000000000010\n");
}

static void a_name_holds_neither_separator_nor_control_character(void **state)
{
	struct fixture *f = *state;

	add_profile(f, "only", "cycles");
	add_sample(f, "app", "a|b\n", 1);
	assert_string_equal(print(f), "100.00%|[.] a.b\\x0a\n");
}

static void events_of_one_kind_pair_by_name_and_then_in_order(void **state)
{
	struct fixture *f = *state;

	add_profile(f, "old", "cycles:k");
	add_event(f, "cycles:u");
	add_profile(f, "new", "cycles:u");
	add_sample(f, "app", "user", 1);
	add_event(f, "cycles:P");
	add_sample(f, "app", "precise", 1);
	add_event(f, "dummy");
	assert_string_equal(print(f), "|+100.00%|[.] precise\n\n|+100.00%|[.] user\n");
	assert_int_equal(f->result->warnings.len, 0);
}

static void dummy_events_are_not_a_pair(void **state)
{
	struct fixture *f = *state;

	add_profile(f, "old", "cycles");
	add_event(f, "dummy");
	add_profile(f, "new", "faults");
	add_event(f, "dummy");
	assert_null(result__new(&f->profiles, NULL, &f->opts, &f->err));
	assert_non_null(strstr(f->err.message, "old has 'cycles'; new has 'faults'"));
}

static struct cost run_cost(const struct hists *hists, const struct hist_entry *entry, uint32_t run,
			    bool inclusive)
{
	run_costs__for_each(&hists->run_costs, entry->latest[inclusive], own)
		if (own->run == run)
			return own->cost;
	return (struct cost){ 0 };
}

static void a_row_leads_to_its_costs_in_other_events(void **state)
{
	struct fixture *f = *state;

	add_profile(f, "run", "cycles");
	add_sample(f, "app", "both", 50);
	add_event(f, "faults");
	add_sample(f, "app", "alone", 3);
	add_sample(f, "app", "both", 7);
	f->result = result__new(&f->profiles, NULL, &f->opts, &f->err);

	const struct table *tables = f->result->tables.items;
	const struct row *both = tables[0].rows.items[0], *alone = tables[1].rows.items[0];

	assert_int_equal(tables[0].rows.len, 1);
	assert_int_equal(both->next_event->event, 1);
	assert_int_equal(row__cost(both->next_event, 0).period, 7);
	assert_ptr_equal(both->next_event->key, both->key);
	assert_ptr_equal(both->next_event->next_event, both);
	assert_ptr_equal(alone->next_event, alone);
}

static void runs_of_one_side_are_summed_and_kept_apart(void **state)
{
	struct fixture *f = *state;
	const struct hists *hists;

	add_pair(f);
	add_profile(f, "newer", "cycles");
	add_sample(f, "[vdso]", "grew", 5);
	f->result = result__new(&f->profiles, (unsigned int[]){ 0, 1, 1 }, &f->opts, &f->err);
	hists = &f->result->tables.items[0].hists[1];
	assert_int_equal(hists->total.all.period, 205);
	assert_int_equal(hists->entries.items[0].cost.period, 95);
	assert_int_equal(hists->run_costs.len, 4); /* The second run has only one of three rows. */
	assert_int_equal(run_cost(hists, hists->entries.items, 0, false).period, 90);
	assert_int_equal(run_cost(hists, hists->entries.items, 1, false).period, 5);
	assert_int_equal(hists->runs.items[1].total.all.period, 5);
}

static void a_result_aligns_decimals_without_changing_a_profile(void **state)
{
	struct fixture *f = *state;

	add_pair(f);
	f->profiles.items[1]->events.items[0].decimals = 1;
	print(f);
	assert_int_equal(f->result->tables.items[0].hists[0].total.all.period, 1000);
	assert_int_equal(f->profiles.items[0]->samples.items[0].cost.period, 50);
	assert_int_equal(f->profiles.items[0]->events.items[0].decimals, 0);
}

static void another_method_needs_no_new_result(void **state)
{
	struct fixture *f = *state;
	struct compute ratio;

	add_pair(f);
	add_filter(f, NAME_SYMBOL, "grew");
	print(f);
	assert_int_equal(compute__parse(&ratio, "ratio", &f->err), 0);
	result__compute(f->result, &ratio);
	assert_true(f->result->tables.items[0].rows.items[0]->sides[1].value == 9);
}

/* A run in which main has 10 of its own, and calls work. */
static void add_run_with_stack(struct fixture *f, uint64_t work)
{
	add_profile(f, "run", "cycles");
	add_sample(f, "app", "main", 10);
	add_frame(f, "app", "work");
	add_frame(f, "app", "main");
	end_sample(f, work);
}

static const struct table *compare_runs_with_stacks(struct fixture *f)
{
	add_run_with_stack(f, 20);
	add_run_with_stack(f, 30);
	add_run_with_stack(f, 50);
	f->opts.children = CHILDREN_ON;
	f->result = result__new(&f->profiles, (unsigned int[]){ 0, 1, 1 }, &f->opts, &f->err);
	return f->result->tables.items;
}

static void each_run_has_both_costs(void **state)
{
	struct fixture *f = *state;
	const struct table *table = compare_runs_with_stacks(f);
	const struct row *main_row = table->rows.items[0];

	assert_int_equal(row__cost(main_row, 1).period, 100);
	assert_int_equal(run_cost(&table->hists[1], main_row->sides[1].entry, 1, true).period, 60);
	assert_int_equal(run_cost(&table->hists[1], main_row->sides[1].entry, 1, true).samples, 2);
	assert_int_equal(row__cost_of(main_row, 1, false).period, 20);
	assert_int_equal(run_cost(&table->hists[1], main_row->sides[1].entry, 1, false).period, 10);
}

static void a_tree_unfolds_on_demand_with_the_costs_of_each_side(void **state)
{
	struct fixture *f = *state;
	const struct table *table = compare_runs_with_stacks(f);
	SCOPED(call_tree) all = call_tree__of_event(f->result, table,
						    (struct tree_view){ TREE_CALLEES, .limit = 0 });
	SCOPED(call_tree) up = call_tree__of_row(f->result, table, table->rows.items[1],
						 (struct tree_view){ TREE_CALLERS, .limit = 0 });
	struct call_node *node;

	assert_null(all->root->first_child);
	node = call_tree__next(all, all->root);
	assert_string_equal(node->function->text, "main");
	assert_int_equal(row__cost(node->row, 1).period, 100);
	assert_int_equal(row__cost_of(node->row, 1, false).period, 20);
	node = call_tree__next(all, node);
	assert_int_equal(row__cost(node->row, 1).period, 80);
	assert_null(call_tree__next(all, node));

	node = call_tree__next(up, up->root);
	assert_string_equal(node->function->text, "main");
	assert_int_equal(row__cost(node->row, 0).period, 20);
}

static void a_percentage_reads_as_printf_writes_it(void **state)
{
	char ours[32], theirs[32];

	/* Every tenth of a hundredth, and so every tie too. */
	for (int step = -101000; step <= 101000; step++) {
		double percent = step / 1000.0;

		percent__format(percent, step % 2, ours, sizeof(ours));
		snprintf(theirs, sizeof(theirs), step % 2 ? "%+.2f%%" : "%.2f%%", percent);
		assert_string_equal(ours, theirs);
	}
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_vanished_row_shows_its_whole_share_and_sorts_by_it),
		TEST(baseline_only_leaves_shares_and_ranks_as_they_were),
		TEST(rows_without_a_weighted_diff_come_last),
		TEST(a_side_that_lacks_the_event_has_blank_cells),
		TEST(one_filter_value_hides_its_column_and_can_be_the_whole),
		TEST(a_glob_keeps_its_column_and_may_start_with_a_bracket),
		TEST(a_filter_list_keeps_commas_within_brackets_and_warns_of_misses),
		TEST(functions_sum_by_short_name_but_addresses_stay_with_their_dso),
		TEST(a_name_holds_neither_separator_nor_control_character),
		TEST(events_of_one_kind_pair_by_name_and_then_in_order),
		TEST(dummy_events_are_not_a_pair),
		TEST(runs_of_one_side_are_summed_and_kept_apart),
		TEST(a_row_leads_to_its_costs_in_other_events),
		TEST(a_result_aligns_decimals_without_changing_a_profile),
		TEST(another_method_needs_no_new_result),
		TEST(each_run_has_both_costs),
		TEST(a_percentage_reads_as_printf_writes_it),
		TEST(a_tree_unfolds_on_demand_with_the_costs_of_each_side),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
