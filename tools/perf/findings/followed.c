// SPDX-License-Identifier: GPL-2.0
#include "findings/followed.h"

#include <math.h>

#include "findings/move-search.h"
#include "findings/parts.h"
#include "stats/judge.h"

static const struct change *table__admitted(const struct table *table)
{
	return &table->contrasts[1].admitted;
}

static bool paths__have_on_both_sides(const struct paths *paths, uint32_t symbol)
{
	bool is_seen[2] = { false, false };

	vector__for_each(&paths->costs, own) {
		struct stack path = path_cost__path(own);

		for (size_t i = 0; i < path.len; i++)
			is_seen[own->run >= paths->contrast->noise->design.nr_runs[OLD]] |=
				(stack__at(path, i) & ~FOREIGN) == symbol;
	}
	return is_seen[OLD] && is_seen[NEW];
}

/*
 * The largest finding in the direction of the total. With @on_both_sides, it must be of a function
 * that both sides ran. To follow any other might only find the commit that gave it its name.
 */
static const struct finding *result__largest_finding(const struct result *result,
						     bool on_both_sides)
{
	const struct findings *findings = result->findings;
	const struct change *total = table__admitted(findings->table);
	CLEANUP(paths__exit) struct paths paths = paths__collect(result, findings->table, 1);

	vector__for_each(&findings->list, finding) {
		bool is_against = change__is_clear(total) && finding->kind != FINDING_WAITING &&
				  finding->weight * change__difference(total) < 0;

		if (finding->kind != FINDING_MOVED && !is_against &&
		    (!on_both_sides || paths__have_on_both_sides(&paths, finding->symbol)))
			return finding;
	}
	return NULL;
}

/* The first whose total has clearly changed. Blocked time alone may be that of idle threads. */
static const struct table *result__changed_table(const struct result *result)
{
	vector__for_each(&result->tables, table)
		if (!table->dummy && strcmp(table->name, OFF_CPU_EVENT) != 0 &&
		    !(table->hists->derived && result__is_filtered(result)) &&
		    change__is_clear(table__admitted(table)))
			return table;
	return NULL;
}

/* Without a @finding, it is the table's total. */
static void followed_cost__set(struct followed_cost *cost, const struct result *result,
			       const struct table *table, const struct finding *finding)
{
	followed_cost__exit(cost);
	*cost = (struct followed_cost){ .event = xstrdup(table->name) };
	if (!finding)
		return;
	cost->symbol = xstrdup(names__get(result->names, finding->symbol)->text);
	if (finding->only_callee != NO_SYMBOL)
		cost->only_callee = xstrdup(names__get(result->names, finding->only_callee)->text);
	cost->is_self = finding->kind == FINDING_SELF;
}

/* Whether the total's interval leaves room for a regression that is larger than @finding. */
static bool result__may_hide_more_than(const struct result *result, const struct finding *finding)
{
	const struct change *total = table__admitted(result->findings->table);

	return total->most_growth > fabs(finding->weight) * total->old;
}

bool followed_cost__choose(struct followed_cost *cost, const struct result *result)
{
	const struct table *changed = result__changed_table(result);
	const struct finding *finding = NULL;
	bool is_first_choice = false;

	if (!result__is_filtered(result)) {
		const struct finding *largest = result__largest_finding(result, false);

		finding = result__largest_finding(result, true);
		if (finding && fabs(finding->weight) < fabs(largest->weight) / 3)
			finding = NULL;
		is_first_choice = finding && finding->weight > 0;
		if (!finding && !changed)
			finding = largest;
	}
	if (finding) {
		followed_cost__set(cost, result, finding->table, finding);
		cost->is_provisional =
			!changed && !is_first_choice && result__may_hide_more_than(result, finding);
		/* A finding may rest on what the findings before it have set aside. */
		struct change change = followed_cost__change(cost, result, finding->table);

		if (change__is_clear(&change))
			return true;
	}
	followed_cost__set(cost, result, changed ?: result->findings->table, NULL);
	return changed;
}

const struct table *followed_cost__table(const struct followed_cost *cost,
					 const struct result *result)
{
	vector__for_each(&result->tables, table)
		if (!strcmp(table->name, cost->event) && table__has_same_unit(table, 1))
			return table;
	return NULL;
}

static bool paths__names(const struct paths *paths, uint32_t function, const char *text)
{
	return !strcmp(names__get(paths->result->names, function & ~FOREIGN)->text, text);
}

static bool followed_cost__holds(const struct followed_cost *cost, const struct paths *paths,
				 struct stack path)
{
	for (size_t i = 0; i < path.len && (!i || !cost->is_self); i++)
		if (paths__names(paths, stack__at(path, i), cost->symbol) &&
		    (!cost->only_callee ||
		     (i && paths__names(paths, stack__at(path, i - 1), cost->only_callee))))
			return true;
	return false;
}

struct change followed_cost__change(const struct followed_cost *cost, const struct result *result,
				    const struct table *table)
{
	if (!cost->symbol)
		return *table__admitted(table);

	CLEANUP(paths__exit) struct paths paths = paths__collect(result, table, 1);
	/* Cost that only went into the function by inlining, or out of it, is not to be blamed. */
	struct moves moves = paths__extract_moves(&paths);
	size_t nr_runs = paths.contrast->runs.len;
	AUTO_FREE struct cost *costs = xcalloc(nr_runs, sizeof(*costs));

	moves__exit(&moves);
	vector__for_each(&paths.costs, own)
		if (followed_cost__holds(cost, &paths, path_cost__path(own)))
			cost__add(&costs[own->run], &own->cost);

	/* It was chosen before these runs were made, so it is one test and not one of many. */
	struct change change =
		noise__judge(paths.contrast->noise, (struct sparse_costs){ costs, .len = nr_runs });

	changes__decide((struct change *[]){ &change }, 1);
	return change;
}

void followed_cost__exit(struct followed_cost *cost)
{
	free(cost->event);
	free(cost->symbol);
	free(cost->only_callee);
}
