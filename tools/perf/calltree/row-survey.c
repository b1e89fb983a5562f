// SPDX-License-Identifier: GPL-2.0
#include "calltree/row-survey.h"

#include "calltree/walker.h"
#include "lib/parallel.h"

struct parent_survey {
	const struct result *result;
	const struct table *table;
	struct tree_view view;
	struct side_survey {
		struct parent_candidate {
			const struct profile_sample *last; /* So that recursion counts once. */
			bool undecided, is_parent;
		} * candidates; /* By entry. */
		HASHMAP(struct edge) edges;
	} * sides;
};

/* From a row to a function that may be its child. */
struct edge {
	struct edge_key {
		uint32_t entry, function;
	} key;
	uint64_t period;
};

static void parent_survey__add_edge(const struct parent_survey *survey, const struct walker *walker,
				    uint32_t entry, size_t depth)
{
	struct side_survey *side = &survey->sides[walker->input->side];
	struct edge_key key = { entry,
				walker->locator.names->frames[walker__frame(walker, depth)] };
	struct edge *edge = hashmap__findnew(&side->edges, &key);
	struct share share = {
		edge->period += walker->sample->cost.period,
		result__total(survey->result, survey->table, walker->input->side)->period
	};

	if (share__percent(&share) >= survey->view.limit)
		side->candidates[entry] = (struct parent_candidate){ .is_parent = true };
}

static void parent_survey__add_sample(const struct parent_survey *survey, struct walker *walker)
{
	struct parent_candidate *candidates = survey->sides[walker->input->side].candidates;

	for (size_t i = 0; i < walker->nr_counted; i++) {
		size_t depth =
			survey->view.direction == TREE_CALLERS ? i : walker->nr_counted - 1 - i;
		uint32_t entry = walker__entry(walker, depth);

		if (entry == NO_ENTRY || !candidates[entry].undecided ||
		    candidates[entry].last == walker->sample)
			continue;
		candidates[entry].last = walker->sample;
		if (!survey->result->inclusive)
			walker__read_callers(walker);
		depth = walker__tree_start(walker, survey->view.direction, depth);
		if (depth == OUTERMOST)
			depth = walker->callers.len;
		if (depth <= walker->callers.len)
			parent_survey__add_edge(survey, walker, entry, depth);
	}
}

static struct parent_candidate *parent_survey__candidate(const struct parent_survey *survey,
							 const struct row *row, size_t side)
{
	return &survey->sides[side].candidates[row->sides[side].entry -
					       survey->table->hists[side].entries.items];
}

static void parent_survey__scan_side(size_t side, void *context)
{
	const struct parent_survey *survey = context;
	const struct result *result = survey->result;

	survey->sides[side].candidates =
		xcalloc(survey->table->hists[side].entries.len, sizeof(struct parent_candidate));
	vector__for_each(&survey->table->rows, row)
		if ((*row)->sides[side].entry)
			parent_survey__candidate(survey, *row, side)->undecided =
				result__reaches(result, survey->table, *row, survey->view.limit);
	for (size_t i = 0; i < result->inputs.len; i++) {
		if (result->inputs.items[i].side != side)
			continue;

		CLEANUP(walker__exit) struct walker walker = walker__init(result, survey->table, i);

		while (walker__step(&walker))
			parent_survey__add_sample(survey, &walker);
	}
}

bool *table__find_parents(const struct table *table, const struct result *result,
			  struct tree_view view)
{
	AUTO_FREE struct side_survey *sides = xcalloc(result->nr_sides, sizeof(*sides));
	bool *is_parent = xcalloc(table->nr_positions, sizeof(*is_parent));
	struct parent_survey survey = { result, table, view, sides };

	parallel_for(result->nr_sides, result->opts->nr_threads, parent_survey__scan_side, &survey);
	for (size_t side = 0; side < result->nr_sides; side++) {
		vector__for_each(&table->rows, row)
			if ((*row)->sides[side].entry &&
			    parent_survey__candidate(&survey, *row, side)->is_parent)
				is_parent[(*row)->position] = true;
		free(sides[side].candidates);
		hashmap__exit(&sides[side].edges);
	}
	return is_parent;
}

/* Adds the row's part of each side to @shares, by name. */
static void walker__weigh(struct walker *walker, const struct hist_entry *entry,
			  const struct sort_key *key, double *shares)
{
	while (walker__step(walker)) {
		struct sample_key at = walker->sample->key;
		size_t depth = 0;

		while (depth < walker->nr_counted &&
		       walker__entry(walker, depth) != entry - walker->hists->entries.items)
			depth++;
		if (depth == walker->nr_counted)
			continue;
		at.frame = walker__frame(walker, depth);
		shares[key->id(walker->locator.names, &at)] += share__percent(&(struct share){
			walker->sample->cost.period, walker->hists->total.all.period });
	}
}

const struct name *table__busiest(const struct table *table, const struct result *result,
				  const struct row *row, enum name_kind kind)
{
	size_t column = sort_order__column(&result->sort, kind), best = 0;

	if (column < result->sort.len)
		return names__get(result->names, row->key->names[column]);

	AUTO_FREE double *shares = xcalloc(result->names->all.len, sizeof(*shares));

	for (size_t i = 0; i < result->inputs.len; i++) {
		CLEANUP(walker__exit) struct walker walker = walker__init(result, table, i);
		const struct hist_entry *entry = row->sides[walker.input->side].entry;

		if (entry)
			walker__weigh(&walker, entry, sort_key__of(kind), shares);
	}
	for (size_t id = 1; id < result->names->all.len; id++)
		if (shares[id] > shares[best])
			best = id;
	return shares[best] ? names__get(result->names, best) : NULL;
}
