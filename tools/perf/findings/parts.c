// SPDX-License-Identifier: GPL-2.0
#include "findings/parts.h"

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
		if (part_key__holds(key, paths__get(paths, own)))
			cost__add(&costs[own->key.run], &own->cost);
	return contrast__judge_part(paths->contrast, costs);
}

/* By name id. The caller frees it. */
static struct function_size *paths__measure_functions(const struct paths *paths)
{
	struct function_size *sizes = xcalloc(paths->result->names->all.len, sizeof(*sizes));
	const size_t *nr_runs = paths->contrast->noise->design.nr_runs;

	vector__for_each(&paths->costs, own) {
		struct stack path = paths__get(paths, own);
		int side = own->key.run >= nr_runs[OLD];
		double cost = (double)own->cost.period / paths->contrast->divisors[own->key.run] /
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

static void parts__add(struct parts *parts, struct part_key key, const struct path_cost *own,
		       double depth)
{
	struct part *part = hashmap__findnew(&parts->all, &key);

	if (!part->costs)
		part->costs = arena__alloc(&parts->arena,
					   parts->paths->contrast->runs.len * sizeof(*part->costs));
	if (part->last == own || !own->cost.period)
		return;
	part->last = own;
	cost__add(&part->costs[own->key.run], &own->cost);
	part->weight += (double)own->cost.period;
	part->depth += (depth - part->depth) * (double)own->cost.period / part->weight;
}

struct parts parts__sum(const struct paths *paths, const struct part_key *within, double least)
{
	AUTO_FREE struct function_size *sizes = paths__measure_functions(paths);
	struct parts parts = { .paths = paths };

	vector__for_each(&paths->costs, own) {
		struct stack path = paths__get(paths, own);
		bool callee_is_large = false;

		if (own->is_explained || (within && !part_key__holds(within, path)))
			continue;
		for (size_t i = 0; i < path.len; i++) {
			uint32_t function = stack__at(path, i);
			const double *size = sizes[function & ~FOREIGN].sides;
			bool is_large = max(size[OLD], size[NEW]) >= least;

			if (is_large && !i && (path.len == 1 || !(function & FOREIGN)))
				parts__add(&parts, (struct part_key){ function, PART_SELF }, own,
					   -1);
			if (is_large && !(function & FOREIGN))
				parts__add(&parts, (struct part_key){ function, PART_ALL }, own,
					   (double)i);
			if (is_large && callee_is_large)
				parts__add(&parts,
					   (struct part_key){ function, stack__at(path, i - 1) },
					   own, (double)i - 0.5);
			callee_is_large = is_large;
		}
	}
	return parts;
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
