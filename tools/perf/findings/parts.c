// SPDX-License-Identifier: GPL-2.0
#include "findings/parts.h"

#include <assert.h>

#include "stats/judge.h"

/* Processor time and waiting are searched apart, and share the rate of false discoveries. */
enum { NR_SEARCHES = 2 };

/* A function's inclusive cost in a run of each side. */
struct function_size {
	double sides[2];
	const struct path_cost *last;
};

bool part_key__holds(const struct part_key *key, struct stack path)
{
	if (key->callee == PART_SELF)
		return path.len && stack__at(path, 0) == key->function;
	for (size_t i = 0; i < path.len; i++)
		if (stack__at(path, i) == key->function &&
		    (key->callee == PART_ALL || (i && stack__at(path, i - 1) == key->callee)))
			return true;
	return false;
}

struct change paths__judge_part(const struct paths *paths, const struct part_key *key)
{
	AUTO_FREE struct cost *costs = xcalloc(paths->contrast->runs.len, sizeof(*costs));

	vector__for_each(&paths->costs, own)
		if (part_key__holds(key, path_cost__path(own)))
			cost__add(&costs[own->run], &own->cost);
	return contrast__judge_part(paths->contrast, costs);
}

/* By name id. The caller frees it. */
static struct function_size *paths__measure_functions(const struct paths *paths)
{
	struct function_size *sizes = xcalloc(paths->result->names->all.len, sizeof(*sizes));
	const size_t *nr_runs = paths->contrast->noise->design.nr_runs;

	vector__for_each(&paths->costs, own) {
		struct stack path = path_cost__path(own);
		int side = own->run >= nr_runs[OLD];
		double cost = (double)own->cost.period / paths->contrast->divisors[own->run] /
			      (double)nr_runs[side];

		for (size_t i = 0; !own->is_explained && i < path.len; i++) {
			struct function_size *size = &sizes[stack__at(path, i) & ~FOREIGN];

			if (size->last != own)
				size->sides[side] += cost;
			size->last = own;
		}
	}
	return sizes;
}

/* What parts__sum() knows of a function. */
struct summed_function {
	bool is_large;
	uint32_t whole; /* The position of its PART_ALL, plus one. That spares half the lookups. */
};

struct part_summer {
	struct parts parts;
	struct summed_function *functions; /* By name id. */
	bool wants_depth;
};

static ALWAYS_INLINE uint32_t parts__id(struct parts *parts, uint32_t function, uint32_t callee)
{
	struct part *part = hashmap__findnew(&parts->all, &((struct part_key){ function, callee }));

	if (!part->costs)
		part->costs = arena__alloc(&parts->arena,
					   parts->paths->contrast->runs.len * sizeof(*part->costs));
	return part - parts->all.items;
}

static ALWAYS_INLINE void part_summer__add(struct part_summer *summer, uint32_t id,
					   const struct path_cost *own, double depth)
{
	struct part *part = &summer->parts.all.items[id];

	assert(part);
	if (part->last == own || !own->cost.period)
		return;
	part->last = own;
	cost__add(&part->costs[own->run], &own->cost);
	if (!summer->wants_depth)
		return;
	part->weight += (double)own->cost.period;
	part->depth += (depth - part->depth) * (double)own->cost.period / part->weight;
}

static void part_summer__add_path(struct part_summer *summer, const struct path_cost *own)
{
	struct parts *parts = &summer->parts;

	for (size_t i = 0; i < own->len; i++) {
		uint32_t function = own->functions[i];
		struct summed_function *known = &summer->functions[function & ~FOREIGN];

		if (!known->is_large)
			continue;
		if (!i && (own->len == 1 || !(function & FOREIGN)))
			part_summer__add(summer, parts__id(parts, function, PART_SELF), own, -1);
		if (!(function & FOREIGN)) {
			known->whole = known->whole ?: parts__id(parts, function, PART_ALL) + 1;
			part_summer__add(summer, known->whole - 1, own, (double)i);
		}
		if (i && summer->functions[own->functions[i - 1] & ~FOREIGN].is_large)
			part_summer__add(summer, parts__id(parts, function, own->functions[i - 1]),
					 own, (double)i - 0.5);
	}
}

struct parts parts__sum(const struct paths *paths, const struct part_key *within, double least)
{
	size_t nr_names = paths->result->names->all.len;
	AUTO_FREE struct function_size *sizes = paths__measure_functions(paths);
	AUTO_FREE struct summed_function *functions = xcalloc(nr_names, sizeof(*functions));
	struct part_summer summer = { { .paths = paths }, functions, .wants_depth = within };

	for (size_t i = 0; i < nr_names; i++)
		functions[i].is_large = max(sizes[i].sides[OLD], sizes[i].sides[NEW]) >= least;
	vector__for_each(&paths->costs, own)
		if (!own->is_explained &&
		    (!within || part_key__holds(within, path_cost__path(own))))
			part_summer__add_path(&summer, own);
	return summer.parts;
}

void parts__judge(struct parts *parts)
{
	const struct contrast *contrast = parts->paths->contrast;
	AUTO_FREE struct change **changes = xcalloc(parts->all.len, sizeof(struct change *));

	vector__for_each(&parts->all, part) {
		part->change = noise__judge(
			contrast->noise,
			(struct sparse_costs){ part->costs, .len = contrast->runs.len });
		part->change.p *= NR_SEARCHES;
		changes[part - parts->all.items] = &part->change;
	}
	changes__decide(changes, parts->all.len);
}

void parts__exit(struct parts *parts)
{
	hashmap__exit(&parts->all);
	arena__exit(&parts->arena);
}
