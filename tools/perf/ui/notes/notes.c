// SPDX-License-Identifier: GPL-2.0
#include "ui/notes/notes.h"

#include <inttypes.h>

#include "profile/scale.h"
#include "table/changes.h"
#include "ui/notes/changes.h"
#include "ui/notes/pairing.h"

static const struct cost *hists__cost(const struct hists *hists, bool admitted)
{
	return admitted ? &hists->total.admitted : &hists->total.all;
}

static char *hists__describe_cost(const struct hists *hists, const struct cost *cost)
{
	if (hists->exact)
		return xasprintf("%s %s", period__text(cost->period, hists->decimals), hists->unit);
	return xasprintf("%s %s in %s%" PRIu64 " sample%s",
			 period__text(cost->period, hists->decimals), hists->unit,
			 hists->estimated ? "about " : "", cost->samples,
			 cost->samples == 1 ? "" : "s");
}

static char *table__describe_side(const struct table *table, size_t side, bool admitted)
{
	const struct cost *baseline = hists__cost(&table->hists[0], admitted);
	const struct cost *cost = hists__cost(&table->hists[side], admitted);
	AUTO_FREE char *text = NULL;

	if (!table->hists[side].runs.len)
		return xstrdup("not recorded");
	text = hists__describe_cost(&table->hists[side], cost);
	if (!side || !baseline->period || !table__has_same_unit(table, side))
		return steal(text);
	return xasprintf(
		"%s (ratio %.3f)", text,
		operands__ratio(&(struct operands){ .old.period = baseline->period,
						    .new.period = cost->period,
						    .old_runs = table->hists[0].runs.len,
						    .new_runs = table->hists[side].runs.len }));
}

static void note_totals(const struct note_writer *writer, bool admitted)
{
	CLEANUP(strlist__exit) struct strlist sides = { 0 };

	for (size_t side = 0; side < writer->result->nr_sides; side++)
		vector__push(&sides, table__describe_side(writer->table, side, admitted));

	AUTO_FREE char *text = strlist__join(&sides, " -> ");

	note(writer, admitted ? "Filtered" : "Total", "%s", text);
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

static void note_units(const struct note_writer *writer)
{
	const struct table *table = writer->table;

	for (size_t side = 1; side < writer->result->nr_sides; side++)
		if (table->hists[side].runs.len && !table__has_same_unit(table, side))
			strlist__printf(
				writer->lines,
				"Compared with '%s', which counts %s and not %s: shares only",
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

	if (result->opts->trees.shown)
		note(writer, "Trees", "the %s %s each row down to %g%%",
		     from_top ? "calls that lead" : tree_view__noun(&view), from_top ? "to" : "of",
		     view.limit);
}

enum { MAX_NAMED_INLINED = 3 };

static void note_inlined(const struct note_writer *writer)
{
	const struct strlist *inlined = &writer->table->inlined;
	struct strlist named = *inlined;

	named.len = min(named.len, (size_t)MAX_NAMED_INLINED);

	AUTO_FREE char *list = strlist__join(&named, ", ");

	if (inlined->len > named.len)
		note(writer, "Inlined, not gone", "%s and %zu more. --inline pairs them", list,
		     inlined->len - named.len);
	else if (inlined->len)
		note(writer, "Inlined, not gone", "%s. --inline pairs %s", list,
		     inlined->len == 1 ? "it" : "them");
}

static void note_blocked(const struct note_writer *writer)
{
	const struct table *table = writer->table;

	for (size_t i = 0; table->hists->derived && i < table->rows.len; i++) {
		if (row__has_name(table->rows.items[i], writer->result, BLOCKED_NAME)) {
			note(writer, BLOCKED_NAME,
			     "waits without a stack. To name them, sample every switch (-e "
			     "context-switches/period=1/ -g), as root or with "
			     "kernel.perf_event_paranoid=1");
			return;
		}
	}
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
		note(writer, "Cores", "%s", text);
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

	if (compute__method(&result->compute)->judges)
		note_contrasts(writer);
	else
		note_totals(&writer, false);
	note_units(&writer);
	note_filters(&writer);
	note_trees(&writer);
	note_inlined(&writer);
	note_blocked(&writer);
	note_core_kinds(&writer);
	note_pairing(&writer);
	if (table->nr_small_rows)
		note(&writer, "Hidden", "%zu row%s below %g%%", table->nr_small_rows,
		     table->nr_small_rows == 1 ? "" : "s", result->opts->percent_limit);
	if (table->nr_unclear_rows && table__is_exact(table, result->nr_sides))
		strlist__printf(
			&notes.below,
			"%zu more rows with no clear change above %g%% of the total; -v lists them",
			table->nr_unclear_rows, TRIFLE_PERCENT);
	else if (table->nr_unclear_rows)
		strlist__printf(&notes.below, "%zu more rows with no clear change; -v lists them",
				table->nr_unclear_rows);
	return notes;
}

static bool table__has_clear_change(const struct table *table, const struct result *result)
{
	for (size_t side = 1; table->contrasts && side < result->nr_sides; side++) {
		if (change__is_clear(contrast__total(&table->contrasts[side], result)))
			return true;
		vector__for_each(&table->rows, row) {
			const struct change *change = row__change(*row, side);

			if (change && change__is_clear(change))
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
	       table__has_clear_change(table, result);
}

void notes__exit(struct notes *notes)
{
	free(notes->runs);
	strlist__exit(&notes->above);
	strlist__exit(&notes->below);
}
