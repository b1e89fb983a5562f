// SPDX-License-Identifier: GPL-2.0
#include "ui/notes/notes.h"

#include <inttypes.h>

#include "profile/builder.h"
#include "table/amount.h"
#include "table/changes.h"
#include "ui/notes/changes.h"
#include "ui/notes/pairing.h"

static const struct cost *hists__cost(const struct hists *hists, bool admitted)
{
	return admitted ? &hists->total.admitted : &hists->total.all;
}

/* Whether every sample counts as one, so that the amount is the number of samples. */
static bool hists__counts_samples(const struct hists *hists, const struct cost *cost)
{
	return !hists->exact && !hists->decimals && cost->period == cost->samples;
}

static char *hists__describe_cost(const struct hists *hists, const struct cost *cost)
{
	bool is_plain = !strcmp(hists->unit, PLAIN_COUNTS) || !strcmp(hists->unit, "samples");

	if (is_plain && hists__counts_samples(hists, cost))
		return xasprintf("%" PRIu64 " sample%s", cost->samples,
				 cost->samples == 1 ? "" : "s");
	return unit__quantity(hists__unit(hists), (double)cost->period);
}

static char *table__describe_growth(const struct table *table, size_t side, bool admitted)
{
	const struct hists *old = table->hists, *new = &table->hists[side];
	size_t old_runs = hists__count_runs(old), new_runs = hists__count_runs(new);
	double ratio = operands__ratio(
		&(struct operands){ .old.period = hists__cost(old, admitted)->period,
				    .new.period = hists__cost(new, admitted)->period,
				    .old_runs = old_runs,
				    .new_runs = new_runs });
	struct change change = { .new = ratio,
				 .change = ratio - 1,
				 .verdict = ratio == 1 ? VERDICT_SAME : VERDICT_UNCLEAR,
				 .is_certain = true };

	return xasprintf("%s%s", change__percent(&change).text,
			 old_runs == new_runs ? "" : " per run");
}

/* 292 ms (-62.5%, 1166 samples) */
static char *table__describe_side(const struct table *table, size_t side, bool admitted)
{
	const struct hists *hists = &table->hists[side];
	const struct cost *cost = hists__cost(hists, admitted);
	CLEANUP(strlist__exit) struct strlist details = { 0 };

	if (!hists->runs.len)
		return xstrdup("not recorded");
	if (side && hists__cost(table->hists, admitted)->period &&
	    table__has_same_unit(table, side))
		vector__push(&details, table__describe_growth(table, side, admitted));
	if (!hists->exact && !hists__counts_samples(hists, cost))
		strlist__printf(&details, "%s%" PRIu64 " sample%s",
				hists->estimated ? "about " : "", cost->samples,
				cost->samples == 1 ? "" : "s");

	AUTO_FREE char *amount = hists__describe_cost(hists, cost);
	AUTO_FREE char *list = strlist__join(&details, ", ");

	return details.len ? xasprintf("%s (%s)", amount, list) : steal(amount);
}

static void note_totals(const struct note_writer *writer, bool admitted)
{
	CLEANUP(strlist__exit) struct strlist sides = { 0 };

	for (size_t side = 0; side < writer->result->nr_sides; side++)
		vector__push(&sides, table__describe_side(writer->table, side, admitted));

	AUTO_FREE char *text = strlist__join(&sides, " -> ");

	note(writer, admitted ? "After filters" : "Total", "%s", text);
}

/* Under perf's methods, whose columns take each input as it is. */
static void note_summed_input(const struct note_writer *writer)
{
	vector__for_each(&writer->result->inputs, input) {
		const struct profile *profile = input->profile;

		if (run_coverage__nr_runs(&profile->coverage) == 1)
			continue;
		note(writer, "Summed", "%s is the sum of %u runs, and the table shows that sum",
		     profile->path, profile->coverage.nr_summed);
		return;
	}
}

static void note_contrasts(struct note_writer writer)
{
	for (size_t side = 1; side < writer.result->nr_sides; side++) {
		writer.contrast = &writer.table->contrasts[side];
		if (writer.result->nr_sides > 2)
			snprintf(writer.suffix, sizeof(writer.suffix), "/%zu", side);
		if (writer.contrast->noise)
			note_contrast(&writer);
	}
}

/* These events are ours, so perf's users do not know their names. */
static void note_derived_event(const struct note_writer *writer)
{
	if (!writer->table->hists->derived)
		return;
	strlist__add(writer->lines,
		     strcmp(writer->table->name, OFF_CPU_EVENT) ?
			     "This table counts CPU time and waiting together" :
			     "This table counts the time that threads spent waiting");
}

static void note_units(const struct note_writer *writer)
{
	const struct table *table = writer->table;

	for (size_t side = 1; side < writer->result->nr_sides; side++)
		if (table->hists[side].runs.len && !table__has_same_unit(table, side))
			strlist__printf(
				writer->lines,
				"The other side's event, '%s', counts %s and not %s, so the rows are compared by their shares only",
				table->hists[side].event, table->hists[side].unit, table->unit);
}

static void note_filters(const struct note_writer *writer)
{
	const struct result *result = writer->result;

	stack_opts__describe(&result->opts->filters.stacks, writer->lines);
	if (!compute__method(&result->compute)->judges && result__is_filtered(result))
		note_totals(writer, true);
	vector__for_each(&result->filter.keys, key)
		if (result->filter.single[(*key)->kind])
			note(writer, (*key)->name, "%s", result->filter.single[(*key)->kind]);
}

static void note_trees(const struct note_writer *writer)
{
	const struct result *result = writer->result;
	struct tree_view view = tree_opts__view(&result->opts->trees, result->inclusive);
	bool from_top = view.direction == TREE_CALLEES && !result->inclusive;

	if (!result->opts->trees.shown)
		return;

	AUTO_FREE char *limit =
		view.limit ? xasprintf(". Branches below %g%% are left out", view.limit) : NULL;

	note(writer, "Trees", "the %s %s each row%s",
	     from_top ? "calls that lead" : tree_view__noun(&view), from_top ? "to" : "of",
	     limit ?: "");
}

enum { MAX_NAMED_INLINED = 3 };

static void note_inlined(const struct note_writer *writer)
{
	const struct strlist *inlined = &writer->table->inlined;
	struct strlist named = *inlined;

	named.len = min(named.len, (size_t)MAX_NAMED_INLINED);

	AUTO_FREE char *list = strlist__join(&named, ", ");
	AUTO_FREE char *more = inlined->len > named.len ?
				       xasprintf(" and %zu more", inlined->len - named.len) :
				       xstrdup("");

	if (inlined->len == 1)
		strlist__printf(
			writer->lines,
			"%s seems to be gone, but it was only inlined into its callers. Use --inline to compare it",
			list);
	else if (inlined->len)
		strlist__printf(
			writer->lines,
			"%s%s seem to be gone, but they were only inlined into their callers. Use --inline to compare them",
			list, more);
}

static bool table__has_row(const struct table *table, const struct result *result, const char *name)
{
	vector__for_each(&table->rows, row)
		if (row__has_name(*row, result, name))
			return true;
	return false;
}

/* The tables of waiting have rows that are no functions. */
static void note_special_rows(const struct note_writer *writer)
{
	static const struct {
		const char *name, *meaning;
	} rows[] = {
		{ BLOCKED_NAME,
		  "waiting for which no call stack was recorded. To see where the program waits, record with '-e context-switches/period=1/ -g', as root or with kernel.perf_event_paranoid=1" },
		{ PREEMPTED_NAME,
		  "time in which a thread was ready to run, but the machine had other work" },
		{ UNSAMPLED_NAME, "time in which a thread ran, but no sample shows where" },
	};

	for (size_t i = 0; writer->table->hists->derived && i < ARRAY_SIZE(rows); i++)
		if (table__has_row(writer->table, writer->result, rows[i].name))
			strlist__printf(writer->lines, "%s is %s", rows[i].name, rows[i].meaning);
}

static char *hists__describe_split(const struct hists *hists)
{
	CLEANUP(strlist__exit) struct strlist parts = { 0 };

	vector__for_each(&hists->core_kinds, kind)
		strlist__printf(
			&parts, "%s %.2f%%", kind->name,
			share__percent(&(struct share){ kind->period, hists->total.all.period }));
	return parts.len ? strlist__join(&parts, ", ") : xstrdup("one kind");
}

static void note_core_kinds(const struct note_writer *writer)
{
	CLEANUP(strlist__exit) struct strlist sides = { 0 };
	bool summed = false;

	for (size_t side = 0; side < writer->result->nr_sides; side++) {
		summed |= writer->table->hists[side].core_kinds.len > 1;
		vector__push(&sides, hists__describe_split(&writer->table->hists[side]));
	}

	AUTO_FREE char *text = strlist__join(&sides, " -> ");

	if (summed)
		note(writer, "Cost by kind of core", "%s", text);
}

static bool table__has_intervals(const struct table *table, const struct result *result)
{
	for (size_t side = 1; table->contrasts && side < result->nr_sides; side++)
		if (table->contrasts[side].noise && table->contrasts[side].has_intervals)
			return true;
	return false;
}

static void note_below(const struct note_writer *writer)
{
	const struct table *table = writer->table;
	const struct change_opts *opts = &writer->result->opts->change;
	size_t count = table->nr_unclear_rows;
	AUTO_FREE char *bound = table__is_exact(table, writer->result->nr_sides) ?
					xasprintf(" above %g%% of the total", TRIFLE_PERCENT) :
					xstrdup("");

	if (compute__method(&writer->result->compute)->judges &&
	    table__has_intervals(table, writer->result))
		strlist__printf(
			writer->lines,
			"Costs are averages per %s. Brackets hold a change's 95%% confidence interval",
			opts->work.len ? opts->work_unit ?: "unit of work" : "run");
	if (count)
		strlist__printf(writer->lines, "%zu more %s no clear change%s; -v lists %s", count,
				count == 1 ? "row has" : "rows have", bound,
				count == 1 ? "it" : "them");
}

static char *table__describe_runs(const struct table *table, const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist counts = { 0 };
	size_t first = table->hists[0].runs.len;
	const char *manner = table__is_exact(table, result->nr_sides) ? ", counted exactly" : "";
	bool alike = true;

	if (result->inputs.len == result->nr_sides && !compute__method(&result->compute)->judges)
		return xstrdup("");
	for (size_t side = 0; side < result->nr_sides; side++) {
		strlist__printf(&counts, "%zu", table->hists[side].runs.len);
		alike &= table->hists[side].runs.len == first;
	}

	AUTO_FREE char *list = strlist__join(&counts, " against ");

	return alike ? xasprintf("%s, %zu run%s a side", manner, first, first == 1 ? "" : "s") :
		       xasprintf("%s, %s runs", manner, list);
}

struct notes table__notes(const struct table *table, const struct result *result)
{
	struct notes notes = { .runs = table__describe_runs(table, result) };
	const struct note_writer writer = { &notes.above, result, .table = table };

	note_derived_event(&writer);
	if (compute__method(&result->compute)->judges) {
		note_contrasts(writer);
	} else {
		note_totals(&writer, false);
		note_summed_input(&writer);
	}
	note_units(&writer);
	note_filters(&writer);
	note_trees(&writer);
	note_inlined(&writer);
	note_special_rows(&writer);
	note_core_kinds(&writer);
	note_pairing(&writer);
	if (table->nr_small_rows)
		note(&writer, "Hidden", "%zu row%s below the --percent-limit of %g%%",
		     table->nr_small_rows, table->nr_small_rows == 1 ? "" : "s",
		     result->opts->percent_limit);
	note_below(&(struct note_writer){ &notes.below, result, .table = table });
	return notes;
}

/* Whether @change is clear, and is not just the one that is @known from the first table. */
static bool change__is_news(const struct change *change, const struct change *known)
{
	if (!change || !change__is_clear(change))
		return false;
	return !known || known->verdict != change->verdict ||
	       change->least_growth > known->most_growth ||
	       change->most_growth < known->least_growth;
}

static const struct change *row__change_in_first_table(const struct row *row, size_t side)
{
	for (const struct row *other = row->next_event; other != row; other = other->next_event)
		if (!other->event)
			return row__change(other, side);
	return NULL;
}

/* The wall-clock time of a program that never waits would only repeat its CPU time. */
static bool table__has_news(const struct table *table, const struct result *result)
{
	const struct table *first = result->tables.items;
	bool may_repeat = first != table && first->contrasts && !strcmp(first->unit, table->unit) &&
			  !strcmp(table->name, WALL_CLOCK_EVENT);

	for (size_t side = 1; table->contrasts && side < result->nr_sides; side++) {
		const struct change *known =
			may_repeat ? contrast__total(&first->contrasts[side], result) : NULL;

		if (change__is_news(contrast__total(&table->contrasts[side], result), known))
			return true;
		vector__for_each(&table->rows, row) {
			known = may_repeat ? row__change_in_first_table(*row, side) : NULL;
			if (change__is_news(row__change(*row, side), known))
				return true;
		}
	}
	return false;
}

bool table__is_printed(const struct table *table, const struct result *result,
		       const struct ui_opts *opts)
{
	if (table->dummy)
		return false;
	return !table->hists->derived || !opts->only_changed_waits || opts->verbose ||
	       table__has_news(table, result);
}

void notes__exit(struct notes *notes)
{
	free(notes->runs);
	strlist__exit(&notes->above);
	strlist__exit(&notes->below);
}
