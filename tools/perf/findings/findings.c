// SPDX-License-Identifier: GPL-2.0
#include "findings/findings.h"

#include <math.h>

#include "findings/changed-lines.h"
#include "findings/move-search.h"
#include "findings/search.h"
#include "table/calls.h"

/* The share of the baseline's total below which a change is no finding, however clear. */
#define LEAST_SHARE 0.005
/* The same share of the wall time, for a wait. Shorter ones come and go with the disk's cache. */
#define LEAST_WAIT 0.02
/* A wait matters if this share of it shows in the time that passed. */
#define FELT 0.2
/* Another exact event is mentioned if it moves this share of its total, and this factor more or
 * less than the first. */
#define OTHER_SHARE 0.05
#define OTHER_FACTOR 1.25
/* More are sought than are shown, since the strongest changes need not be the largest. */
enum { MAX_SOUGHT = 2 * MAX_FINDINGS };

static bool table__is_comparable(const struct table *table, size_t side)
{
	return !table->dummy && table__has_same_unit(table, side);
}

static const struct table *result__derived_table(const struct result *result, const char *name,
						 size_t side)
{
	vector__for_each(&result->tables, table)
		if (table__is_comparable(table, side) && table->hists->derived &&
		    !strcmp(table->name, name))
			return table;
	return NULL;
}

/* A simulation of the caches has a dozen events, and most only follow the instructions. */
static bool finding__is_worth_adding(const struct finding *finding, const struct change *other,
				     const struct contrast *contrast)
{
	double ratio = (other->change + 1) / (finding->change.change + 1);

	return !contrast__is_exact(contrast) ||
	       (fabs(change__difference(other)) >= OTHER_SHARE * contrast->total.old &&
		fabs(log(ratio)) >= log(OTHER_FACTOR));
}

static void findings__add_other_events(struct findings *findings, const struct result *result,
				       const struct part_key *keys, const struct moves *moves)
{
	vector__for_each(&result->tables, table) {
		if (!findings->list.len || table == findings->table || table->hists->derived ||
		    !table__is_comparable(table, findings->side))
			continue;

		CLEANUP(paths__exit)
		struct paths paths = paths__collect(result, table, findings->side);

		paths__undo_moves(&paths, moves);
		for (size_t i = 0; i < findings->list.len; i++) {
			struct finding *finding = &findings->list.items[i];
			struct change change = paths__judge_part(&paths, &keys[i]);

			if (finding__is_worth_adding(finding, &change, paths.contrast))
				vector__push(&finding->others, { table, change });
		}
	}
}

static void findings__seek_work(struct findings *findings, const struct result *result,
				struct moves *moves)
{
	CLEANUP(paths__exit)
	struct paths paths = paths__collect(result, findings->table, findings->side);
	const struct change *total = contrast__total(paths.contrast, result);
	double base = total->old ?: total->new;
	CLEANUP(parts__exit) struct parts all = { 0 };
	struct part_key keys[MAX_SOUGHT];
	struct finding finding;

	*moves = paths__extract_moves(&paths);
	while (findings->list.len < MAX_SOUGHT &&
	       paths__next_finding(&paths, LEAST_SHARE * base, &all, &finding,
				   &keys[findings->list.len])) {
		finding.weight = change__difference(&finding.change) / base;
		vector__push(&findings->list, finding);
	}
	findings__add_other_events(findings, result, keys, moves);
	findings__add_moves(findings, moves, &paths, LEAST_SHARE * base);
}

/* An idle thread waits longer whenever the program runs longer, and delays nothing. */
static bool finding__delays(const struct finding *finding, const struct part_key *key,
			    const struct paths *wall)
{
	struct part_key whole = { key->function, key->function & FOREIGN ? PART_SELF : PART_ALL };
	struct change passed = paths__judge_part(wall, &whole);
	double blocked = change__difference(&finding->change), delay = change__difference(&passed);

	/* Many threads may block at once, so the total limits what can be expected. */
	return delay * blocked > 0 && fabs(delay) >= LEAST_SHARE * wall->contrast->total.old &&
	       fabs(delay) >=
		       FELT * fmin(fabs(blocked), fabs(change__difference(&wall->contrast->total)));
}

static void findings__seek_waits(struct findings *findings, const struct result *result,
				 const struct moves *moves)
{
	const struct table *blocked = result__derived_table(result, OFF_CPU_EVENT, findings->side);
	const struct table *passed =
		result__derived_table(result, WALL_CLOCK_EVENT, findings->side);

	if (!blocked || !passed)
		return;

	CLEANUP(paths__exit) struct paths waits = paths__collect(result, blocked, findings->side);
	CLEANUP(paths__exit) struct paths wall = paths__collect(result, passed, findings->side);
	const struct change *work =
		contrast__total(&findings->table->contrasts[findings->side], result);
	bool is_time = !strcmp(findings->table->unit, blocked->unit) && work->old;
	double base = wall.contrast->total.old;
	CLEANUP(parts__exit) struct parts all = { 0 };
	struct finding finding;
	struct part_key key;

	paths__undo_moves(&waits, moves);
	paths__undo_moves(&wall, moves);

	/* A function that only waits has no samples of work, so its move shows only here. */
	CLEANUP(moves__exit) struct moves moved_waits = paths__extract_moves(&waits);

	paths__undo_moves(&wall, &moved_waits);
	for (int i = 0;
	     i < MAX_SOUGHT && paths__next_finding(&waits, LEAST_WAIT * base, &all, &finding, &key);
	     i++) {
		finding.kind = FINDING_WAITING;
		finding.weight = change__difference(&finding.change) / (is_time ? work->old : base);
		if (finding__delays(&finding, &key, &wall))
			vector__push(&findings->list, finding);
	}
}

static void finding__add_calls(struct finding *finding, const struct result *result, size_t side,
			       const struct moves *moves)
{
	finding->calls[OLD] =
		result__calls_of(result, moves__old_name(moves, finding->symbol), ANY_DSO, 0);
	finding->calls[NEW] = result__calls_of(result, finding->symbol, ANY_DSO, side);
	if (finding->kind == FINDING_SELF) {
		finding->has_calls = (finding->calls[OLD] > 0) == (finding->change.old > 0) &&
				     (finding->calls[NEW] > 0) == (finding->change.new > 0);
	} else if (finding->nr_callees && result->calls.len) {
		finding->has_calls = true;
		finding->callee_calls[OLD] =
			result__calls_of(result, finding->callees[0], ANY_DSO, 0);
		finding->callee_calls[NEW] =
			result__calls_of(result, finding->callees[0], ANY_DSO, side);
	}
}

static void finding__include(struct finding *finding, uint32_t function)
{
	for (size_t i = 0; i < finding->nr_included; i++)
		if (finding->included[i] == function)
			return;
	if (finding->nr_included < MAX_DETAILS)
		finding->included[finding->nr_included++] = function;
}

/* The table does not undo moves, so its row for the function has other figures than the finding. */
static void finding__add_included(struct finding *finding, const struct moves *moves)
{
	vector__for_each(&moves->list, move)
		vector__for_each(&move->hosts, host)
			if (host->symbol == finding->symbol)
				finding__include(finding, move->function);
}

static void finding__exit(struct finding *finding)
{
	for (size_t i = 0; i < finding->nr_lines; i++)
		free(finding->lines[i].file);
	free(finding->inlined);
	vector__exit(&finding->others);
}

static int finding__cmp(const void *left, const void *right, void *unused)
{
	const struct finding *a = left, *b = right;
	int a_group = a->kind == FINDING_MOVED ? 2 : a->weight < 0;
	int b_group = b->kind == FINDING_MOVED ? 2 : b->weight < 0;

	if (a_group != b_group)
		return compare(a_group, b_group);
	return compare(fabs(b->weight), fabs(a->weight)) ?: compare(a->symbol, b->symbol);
}

struct findings *findings__new(const struct result *result)
{
	struct findings *findings = xcalloc(1, sizeof(*findings));
	CLEANUP(moves__exit) struct moves moves = { 0 };

	findings->side = compare_opts__order(result->opts, result->nr_sides) ?: 1;
	vector__for_each(&result->tables, table)
		if (!findings->table && table__is_comparable(table, findings->side) &&
		    !table->hists->derived)
			findings->table = table;
	if (!findings->table || !result->names->profiles.items->frames)
		return findings;
	findings__seek_work(findings, result, &moves);
	findings__seek_waits(findings, result, &moves);
	vector__sort(&findings->list, finding__cmp, NULL);
	while (findings->list.len > MAX_FINDINGS)
		finding__exit(&findings->list.items[--findings->list.len]);
	findings->unexplained =
		change__difference(&findings->table->contrasts[findings->side].admitted);
	vector__for_each(&findings->list, finding) {
		finding->lines_of = finding->symbol;
		if (finding->kind == FINDING_SELF)
			finding__add_included(finding, &moves);
		if (finding->kind == FINDING_SELF && finding->code != CODE_SAME)
			finding__add_lines(finding, result, findings->side);
		if (finding->kind == FINDING_SELF || finding->kind == FINDING_CALLEES) {
			finding__add_calls(finding, result, findings->side, &moves);
			findings->unexplained -= change__difference(&finding->change);
		}
	}
	return findings;
}

void findings__delete(struct findings *findings)
{
	if (!findings)
		return;
	vector__for_each(&findings->list, finding)
		finding__exit(finding);
	vector__exit(&findings->list);
	free(findings);
}
