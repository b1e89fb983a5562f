// SPDX-License-Identifier: GPL-2.0
#include "compare/build.h"

#include "branch/blocks.h"
#include "branch/streams.h"
#include "compare/gate.h"
#include "compare/pairing.h"
#include "findings/findings.h"
#include "hist/missing-fields.h"
#include "hist/sum.h"
#include "lib/parallel.h"
#include "match/pair.h"
#include "profile/add-branches.h"
#include "profile/scale.h"
#include "table/calls.h"
#include "table/changes.h"

/* Finds the tables of an input's events. There is still one for each event of the first input. */
static void result__pair_events(struct result *result, size_t input)
{
	const struct profile *profile = result->inputs.items[input].profile;
	size_t side = result->inputs.items[input].side;
	struct hists **by_event = xcalloc(profile->events.len, sizeof(struct hists *));
	const struct profile *baseline = result->inputs.items[0].profile;
	struct event_opts opts = result->opts->events;

	opts.keep_core_kinds = result->opts->names.match == MATCH_EXACT;
	opts.levels_may_differ = compute__method(&result->compute)->judges;
	if (!side)
		opts.old_names.len = 0; /* The baseline's runs have the baseline's events. */

	AUTO_FREE uint32_t *tables =
		input ? events__pair(baseline, profile, &opts, &result->warnings) :
			events__group(profile, &opts);

	for (size_t i = 0; i < profile->events.len; i++)
		if (tables[i] != NO_PARTNER)
			by_event[i] = &result->tables.items[tables[i]].hists[side];
	for (size_t i = 0; !input && i < profile->events.len; i++) {
		if (tables[i] == i)
			continue;

		AUTO_FREE char *name = event__name_without_core(profile, &profile->events.items[i]);

		result->tables.items[tables[i]].name = arena__strdup(&result->arena, name);
	}
	result__add_blocks(result, input, tables);
	result__add_streams(result, input, tables);
	result->inputs.items[input].hists = by_event;
}

struct levels {
	struct hists *key; /* A table's. */
	uint8_t excluded, sampled; /* By any of its runs. */
};

/* Has -c change sum only the levels that every input sampled. Other methods keep perf's figures. */
static void result__compare_exclusions(struct result *result)
{
	HASHMAP(struct levels) by_table = { 0 };

	vector__for_each(&result->inputs, input) {
		for (size_t i = 0; i < input->profile->events.len; i++) {
			struct hists *key = input->hists[i] ? input->hists[i] - input->side : NULL;
			struct levels *levels = hashmap__findnew(&by_table, &key);

			levels->excluded |= input->profile->events.items[i].excludes;
			if (!(input->profile->lacks & LACKS_LEVELS))
				levels->sampled |= ~input->profile->events.items[i].excludes;
		}
	}
	vector__for_each(&result->tables, table) {
		const struct levels *levels = hashmap__findnew(&by_table, &table->hists);

		table->excludes = levels->excluded;
		table->exclusions_differ = levels->excluded & levels->sampled;
		if (!table->exclusions_differ || !compute__method(&result->compute)->judges)
			continue;
		for (size_t side = 0; side < result->nr_sides; side++)
			table->hists[side].ignored_levels = table->excludes;
	}
	hashmap__exit(&by_table);
}

/* The sides share nothing that is written to. */
static void result__sum_side(size_t side, void *context)
{
	const struct result *result = context;
	unsigned int nr_threads = parallel__share(result->opts->nr_threads, result->nr_sides);

	for (size_t i = 0; i < result->inputs.len; i++)
		if (result->inputs.items[i].side == side)
			hists__add_run(result->inputs.items[i].hists,
				       &result->names->profiles.items[i], &result->sort,
				       &result->filter, result->inclusive, nr_threads);
}

static void result__add_tables(struct result *result, const struct profile *baseline)
{
	vector__for_each(&baseline->events, event) {
		struct table table = {
			.name = profile__string(baseline, event->name),
			.unit = profile__string(baseline, event->unit),
			.dummy = event->dummy,
			.hists = xcalloc(result->nr_sides, sizeof(*table.hists)),
		};

		vector__push(&result->tables, table);
	}
}

static void table__exit(struct table *table, size_t nr_sides)
{
	for (size_t side = 0; side < nr_sides; side++)
		hists__exit(&table->hists[side]);
	free(table->hists);
	vector__exit(&table->rows);
	strlist__exit(&table->inlined);
	table__free_contrasts(table, nr_sides);
	block_sums__delete(table->blocks);
	streams__delete(table->streams);
}

static bool table__is_paired(const struct table *table, size_t nr_sides)
{
	for (size_t side = nr_sides > 1; side < nr_sides; side++)
		if (table->hists[side].runs.len)
			return true;
	return false;
}

/*
 * Drops the events that only the baseline has, and those that were summed into another, since
 * all their rows would seem to have vanished. Returns whether any event did pair.
 */
static bool result__drop_unpaired_events(struct result *result)
{
	HASHMAP(struct { struct hists *key; }) dropped = { 0 };
	bool any = false;
	size_t kept = 0;

	vector__for_each(&result->tables, table) {
		bool paired = table__is_paired(table, result->nr_sides);

		any |= paired;
		if (paired || table->dummy) {
			result->tables.items[kept++] = *table;
			continue;
		}
		hashmap__findnew(&dropped, &table->hists);
		table__exit(table, result->nr_sides);
	}
	result->tables.len = kept;
	/* Only the baseline's runs were summed there, and its hists come first in a table. */
	vector__for_each(&result->inputs, input)
		for (size_t i = 0; i < input->profile->events.len; i++)
			if (hashmap__find(&dropped, &input->hists[i]))
				input->hists[i] = NULL;
	hashmap__exit(&dropped);
	return any;
}

/* @latest is the newest row with @key in any event, or NULL. Returns the row for @event. */
static struct row *result__findnew_row(struct result *result, uint32_t event,
				       const struct hist_key *key, struct row *latest)
{
	struct table *table = &result->tables.items[event];

	if (latest && latest->event == event)
		return latest;

	struct row *row =
		arena__alloc(&result->arena, sizeof(*row) + result->nr_sides * sizeof(*row->sides));

	*row = (struct row){ key, row, .position = table->nr_positions++, .event = event,
			     .inclusive = result->inclusive };
	if (latest) {
		row->next_event = latest->next_event;
		latest->next_event = row;
	}
	vector__push(&table->rows, row);
	return row;
}

/* The baseline of the first event leads: it is given the keys of every event and side. */
static void result__add_rows(struct result *result)
{
	if (!result->tables.len)
		return;

	struct hists *leader = result->tables.items[0].hists;
	size_t nr_own = leader->entries.len;

	vector__for_each(&result->tables, table) {
		for (size_t side = table->hists == leader; side < result->nr_sides; side++) {
			hists__match(leader, &table->hists[side]);
			hists__link(leader, &table->hists[side]);
		}
	}

	AUTO_FREE struct row **by_key = xcalloc(leader->entries.len, sizeof(struct row *));

	for (uint32_t event = 0; event < result->tables.len; event++) {
		for (size_t side = 0; side < result->nr_sides; side++) {
			const struct hists *hists = &result->tables.items[event].hists[side];

			for (size_t i = 0; i < (hists == leader ? nr_own : hists->entries.len);
			     i++) {
				size_t id = hists == leader ? i : hists->entries.items[i].pair;

				by_key[id] = result__findnew_row(
					result, event, &leader->entries.items[id].key, by_key[id]);
				by_key[id]->sides[side].entry = &hists->entries.items[i];
			}
		}
	}
}

static int row__cmp_period(const void *a, const void *b, void *side)
{
	return compare(row__cost(*(struct row *const *)b, *(size_t *)side).period,
		       row__cost(*(struct row *const *)a, *(size_t *)side).period);
}

static void table__rank(struct table *table, size_t side)
{
	uint32_t place = 0, rank = 0;
	uint64_t previous = 0;

	vector__sort(&table->rows, row__cmp_period, &side);
	vector__for_each(&table->rows, row) {
		struct row_side *own = &(*row)->sides[side];

		if (!own->entry)
			continue;
		if (++place == 1 || row__cost(*row, side).period != previous)
			rank = place;
		previous = row__cost(*row, side).period;
		own->rank = rank;
	}
}

static void table__drop_unpaired_rows(struct table *table, size_t nr_sides)
{
	size_t kept = 0;

	vector__for_each(&table->rows, row)
		if (row__is_paired(*row, nr_sides))
			table->rows.items[kept++] = *row;
	table->rows.len = kept;
}

static void table__drop_small_rows(struct table *table, const struct result *result)
{
	double limit = result->opts->percent_limit;
	size_t kept = 0, all = table->rows.len;

	vector__for_each(&table->rows, row)
		if (!limit || result__reaches(result, table, *row, limit))
			table->rows.items[kept++] = *row;
	table->rows.len = kept;
	table->nr_small_rows = all - kept;
}

static void result__finish_table(struct result *result, struct table *table)
{
	for (size_t side = 0; result->opts->displacement && side < result->nr_sides; side++)
		table__rank(table, side);
	if (result->opts->baseline_only)
		table__drop_unpaired_rows(table, result->nr_sides);
	table__find_inlined(table, result);
	table__measure_pairing(table, result);
}

static void result__add_input(struct result *result, const struct profile *profile,
			      unsigned int side)
{
	vector__push(&result->inputs, { .profile = profile, .side = side });
	names__add_profile(result->names, profile, side);
	result->nr_sides = side + 1;
	strlist__extend(&result->warnings, &profile->warnings);
}

/* Returns whether any input has call stacks. Warns of those without, if stacks were asked for. */
static bool result__check_stacks(struct result *result)
{
	bool asked = compare_opts__asks_for_stacks(result->opts, result->nr_sides), any = false;

	vector__for_each(&result->inputs, input) {
		if (input->profile->stacks.len)
			any = true;
		else if (asked && input->profile->samples.len &&
			 !(input->profile->lacks & NEED_STACK))
			strlist__printf(
				&result->warnings,
				"%s: it has no call stacks, so no sample has a caller. Record "
				"with 'perf record -g', or with '--call-graph dwarf' for code "
				"without frame pointers",
				input->profile->path);
	}
	return any;
}

/* Refuses what an input cannot give because its format has no stacks. */
static int result__check_stackless(const struct result *result, const struct profile *profile,
				   struct error *err)
{
	const struct compare_opts *opts = result->opts;

	if (opts->trees.shown && profile__need_stacks(profile, "call trees", err))
		return -EINVAL;
	if ((stack_opts__drop_samples(&opts->filters.stacks) || opts->filters.stacks.max_stack ||
	     sort_order__has(&result->sort, NAME_PARENT)) &&
	    profile__need_stacks(profile, "costs that are filtered or sorted by their callers",
				 err))
		return -EINVAL;
	return opts->children == CHILDREN_ON ?
		       profile__need_inclusive(profile, &result->sort, err) :
		       0;
}

static void result__warn_of_bounds(struct result *result)
{
	vector__for_each(&result->tables, table) {
		for (size_t side = 0; side < result->nr_sides; side++) {
			if (!table->hists[side].has_upper_bounds)
				continue;
			strlist__add(
				&result->warnings,
				"some functions call each other recursively, and calls without "
				"stacks give only an upper bound for their inclusive costs. "
				"Compare their self costs");
			return;
		}
	}
}

/* The total of one run fits, since its loader sees to that. */
static int hists__check_total(const struct hists *hists, struct error *err)
{
	uint64_t total = 0;

	vector__for_each(&hists->runs, run)
		if (__builtin_add_overflow(total, run->total.all.period, &total))
			return error__set(
				err, -EOVERFLOW,
				"%s: with the other runs of its side, the periods of '%s' "
				"add up to more than 64 bits hold. Compare fewer runs",
				run->profile->path, hists->event);
	return 0;
}

/* Once the inputs are named, sums them into tables. Returns false if no event pairs. */
static bool result__sum(struct result *result)
{
	const struct compare_opts *opts = result->opts;

	result__fold_warnings(result, &result->warnings);
	result->nr_lasting_warnings = result->warnings.len;
	result->compute = opts->compute;
	result->inclusive = compare_opts__children(opts, result->nr_sides, result->has_stacks);
	filter__init(&result->filter, &opts->filters, &result->sort, result->names,
		     &result->warnings);

	result__add_tables(result, result->inputs.items[0].profile);
	for (size_t i = 0; i < result->inputs.len; i++)
		result__pair_events(result, i);
	result__compare_exclusions(result);
	parallel_for(result->nr_sides, opts->nr_threads, result__sum_side, result);
	result__warn_of_bounds(result);
	result__fold_warnings(result, &result->warnings);
	return result__drop_unpaired_events(result) || result->nr_sides == 1;
}

/* Makes the rows, and all that is found out about them. */
static void result__compare(struct result *result)
{
	const struct compare_opts *opts = result->opts;

	result__add_rows(result);
	result__count_calls(result);
	vector__for_each(&result->tables, table)
		if (compare_opts__judges(opts))
			table__judge(table, result);
	if (compute__method(&opts->compute)->judges && result->nr_sides > 1)
		result->findings = findings__new(result);
	if (opts->change.has_gate)
		result->gate = gate__new(result);
	vector__for_each(&result->tables, table)
		result__finish_table(result, table);
	result__list_pairs(result);
	vector__for_each(&result->tables, table) {
		table__drop_small_rows(table, result);
		if (opts->change.brief && compute__method(&opts->compute)->judges)
			table__drop_unclear_rows(table, result);
	}
	vector__for_each(&result->tables, table)
		if (opts->stream)
			table__rank_streams(table, result);
		else if (compute__method(&opts->compute)->by_block)
			table__pair_blocks(table, result);
	result__compute(result, &opts->compute);
}

struct result *result__new(const struct profiles *profiles, const unsigned int *sides,
			   const struct compare_opts *opts, struct error *err)
{
	SCOPED(result) result = xcalloc(1, sizeof(*result));

	result->names = names__new(&opts->names);
	if (event_opts__check(&opts->events, profiles->items, profiles->len, err))
		return NULL;
	vector__for_each(profiles, profile)
		if (profile__check_branches(*profile, compare_opts__needs(opts, profiles->len),
					    err))
			return NULL;

	struct profiles aligned = profiles__with_aligned_scales(profiles, &result->names->arena);

	for (size_t i = 0; i < aligned.len; i++)
		result__add_input(result, aligned.items[i], sides ? sides[i] : i);
	result->opts = opts;
	result->sort = compare_opts__sort(opts, result->nr_sides);
	result->has_stacks = result__check_stacks(result);
	vector__for_each(profiles, profile)
		if (result__check_stackless(result, *profile, err) ||
		    sort_order__fit(&result->sort, &opts->sort, &opts->filters, *profile, err))
			return NULL;
	names__pair(result->names, compare_opts__needs(opts, result->nr_sides), &result->warnings);
	if (opts->names.match == MATCH_SMART && !sort_order__has(&result->sort, NAME_DSO))
		names__show_scopes(result->names);
	if (!result__sum(result)) {
		events__refuse(profiles->items, profiles->len, err);
		return NULL;
	}
	vector__for_each(&result->tables, table)
		for (size_t side = 0; side < result->nr_sides; side++)
			if (hists__check_total(&table->hists[side], err))
				return NULL;
	result__compare(result);
	return steal(result);
}

struct result *result__renew(const struct result *old)
{
	struct result *result = xcalloc(1, sizeof(*result));

	*result = (struct result){ .opts = old->opts,
				   .sort = old->sort,
				   .has_stacks = old->has_stacks,
				   .nr_sides = old->nr_sides,
				   .names = old->names };
	result->names->nr_sharers++;
	vector__append(&result->inputs, old->inputs.items, old->inputs.len);
	for (size_t i = 0; i < result->inputs.len; i++)
		result->inputs.items[i].hists = NULL;
	for (size_t i = 0; i < old->nr_lasting_warnings; i++)
		strlist__add(&result->warnings, old->warnings.items[i]);
	result__sum(result);
	result__compare(result);
	return result;
}

void result__delete(struct result *result)
{
	if (!result)
		return;
	vector__for_each(&result->tables, table)
		table__exit(table, result->nr_sides);
	vector__exit(&result->tables);
	vector__for_each(&result->inputs, input)
		free((void *)input->hists);
	vector__exit(&result->inputs);
	result__forget_pairs(result);
	filter__exit(&result->filter);
	names__delete(result->names);
	strlist__exit(&result->warnings);
	hashmap__exit(&result->calls);
	findings__delete(result->findings);
	free(result->gate);
	arena__exit(&result->arena);
	free(result);
}
