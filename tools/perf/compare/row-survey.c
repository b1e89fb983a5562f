// SPDX-License-Identifier: GPL-2.0
#include "compare/row-survey.h"

#include "hist/locator.h"
#include "lib/parallel.h"

/* The stacks are scattered in memory, so each is asked for this many samples ahead. */
#define LOOKAHEAD 8

/* Goes through the samples of one input that count in a table. */
struct walker {
	const struct result *result;
	const struct result_input *input;
	struct hists *hists;
	struct locator locator;
	const struct profile_sample *sample;
	struct stack callers; /* For self cost, they are read only on demand. */
	size_t next;
	size_t nr_counted; /* The frames, from the innermost, whose rows the sample counts in. */
};

static struct walker walker__init(const struct result *result, const struct table *table,
				  size_t input)
{
	return (struct walker){
		.result = result,
		.input = &result->inputs.items[input],
		.hists = &table->hists[result->inputs.items[input].side],
		.locator = locator__init(&result->names->profiles.items[input], &result->sort,
					 &result->filter),
	};
}

static void walker__exit(struct walker *walker)
{
	locator__exit(&walker->locator);
}

static void walker__read_callers(struct walker *walker)
{
	walker->callers = stack_reader__callers(&walker->locator.stacks, &walker->sample->key);
}

static void walker__prefetch(const struct walker *walker)
{
	const struct profile *profile = walker->input->profile;

	if (walker->next + LOOKAHEAD >= profile->samples.len)
		return;

	const struct sample_key *later = &profile->samples.items[walker->next + LOOKAHEAD].key;
	const char *stack = pool__data(&profile->stacks, later->callers);

	if (stack)
		__builtin_prefetch(stack - sizeof(struct pool_item));
}

static bool walker__step(struct walker *walker)
{
	const struct profile *profile = walker->input->profile;

	while (walker->next < profile->samples.len) {
		const struct profile_sample *sample = &profile->samples.items[walker->next++];

		if (walker->input->hists[sample->key.event] != walker->hists ||
		    !locator__enter(&walker->locator, walker->hists, &sample->key))
			continue;
		walker->sample = sample;
		walker->nr_counted = 1;
		if (walker->result->inclusive) {
			walker__prefetch(walker);
			walker__read_callers(walker);
			walker->nr_counted += walker->callers.len;
		}
		return true;
	}
	return false;
}

static uint32_t walker__frame(const struct walker *walker, size_t depth)
{
	return depth ? walker->callers.frames[depth - 1] : walker->sample->key.frame;
}

static ALWAYS_INLINE uint32_t walker__entry(struct walker *walker, size_t depth)
{
	return locator__entry(&walker->locator, walker__frame(walker, depth));
}

struct survey {
	const struct result *result;
	const struct table *table;
	struct tree_view view;
	bool names_function; /* The rows do, so their trees start a frame further on. */
	struct side_survey {
		struct candidate {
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

/* Of the frame that is the child of a row at @depth. If there is none, it is beyond the stack. */
static size_t survey__child_depth(const struct survey *survey, const struct walker *walker,
				  size_t depth)
{
	if (survey->view.direction == TREE_CALLERS)
		return depth + survey->names_function;
	return survey->result->inclusive ? depth - survey->names_function : walker->callers.len;
}

static void survey__add_edge(const struct survey *survey, const struct walker *walker,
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
		side->candidates[entry] = (struct candidate){ .is_parent = true };
}

/* Of a recursion, callers start at the innermost frame and callees at the outermost. */
static void survey__add_sample(const struct survey *survey, struct walker *walker)
{
	struct candidate *candidates = survey->sides[walker->input->side].candidates;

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
		depth = survey__child_depth(survey, walker, depth);
		if (depth <= walker->callers.len)
			survey__add_edge(survey, walker, entry, depth);
	}
}

static struct candidate *survey__candidate(const struct survey *survey, const struct row *row,
					   size_t side)
{
	return &survey->sides[side].candidates[row->sides[side].entry -
					       survey->table->hists[side].entries.items];
}

static void survey__scan_side(size_t side, void *context)
{
	const struct survey *survey = context;
	const struct result *result = survey->result;

	survey->sides[side].candidates =
		xcalloc(survey->table->hists[side].entries.len, sizeof(struct candidate));
	vector__for_each(&survey->table->rows, row)
		if ((*row)->sides[side].entry)
			survey__candidate(survey, *row, side)->undecided =
				result__reaches(result, survey->table, *row, survey->view.limit);
	for (size_t i = 0; i < result->inputs.len; i++) {
		if (result->inputs.items[i].side != side)
			continue;

		CLEANUP(walker__exit) struct walker walker = walker__init(result, survey->table, i);

		while (walker__step(&walker))
			survey__add_sample(survey, &walker);
	}
}

bool *table__find_parents(const struct table *table, const struct result *result,
			  struct tree_view view)
{
	AUTO_FREE struct side_survey *sides = xcalloc(result->nr_sides, sizeof(*sides));
	bool *is_parent = xcalloc(table->hists[0].entries.len, sizeof(*is_parent));
	struct survey survey = { result, table, view,
				 sort_order__column(&result->sort, NAME_SYMBOL) < result->sort.len,
				 sides };

	parallel_for(result->nr_sides, result->opts->nr_threads, survey__scan_side, &survey);
	for (size_t side = 0; side < result->nr_sides; side++) {
		vector__for_each(&table->rows, row)
			if ((*row)->sides[side].entry &&
			    survey__candidate(&survey, *row, side)->is_parent)
				is_parent[table__place_of(table, *row)] = true;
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
