// SPDX-License-Identifier: GPL-2.0
#include "calltree/call-tree.h"

#include "hist/locator.h"
#include "table/changes.h"

#define NO_BRANCH UINT32_MAX
#define LOOKAHEAD 32 /* Paths lead all over memory, so each is asked for this far ahead. */

/* A sample on its way down the tree. */
struct call_path {
	const struct profile_sample *sample;
	struct stack callers;
	uint32_t depth; /* Of its next frame. Beyond its callers once it has ended. */
	uint32_t input : 31;
	uint32_t is_self : 1;
	uint32_t branch; /* While its node is unfolded. */
};

/* A child, before it is known whether it is large enough. */
struct fork_branch {
	uint32_t key; /* Its function's name id. */
	uint32_t nr_paths; /* The paths that go on beyond it. */
	uint32_t latest[2]; /* Its lists in the fork's `costs`: self, then inclusive. */
	double percent; /* The largest on any side. */
	struct call_node *node;
};

struct fork {
	HASHMAP(struct fork_branch) branches;
	struct run_costs costs; /* The runs are numbered as the result's inputs are. */
};

static bool call_path__has_ended(const struct call_path *path)
{
	return path->depth > path->callers.len;
}

static void run_costs__add_call(struct run_costs *costs, uint32_t latest[2], size_t input,
				const struct cost *cost, bool is_self)
{
	run_costs__add(costs, &latest[true], input, cost);
	if (is_self)
		run_costs__add(costs, &latest[false], input, cost);
}

static struct change contrast__judge_list(const struct contrast *contrast,
					  const struct result *result,
					  const struct run_costs *costs, uint32_t latest)
{
	AUTO_FREE struct cost *by_input = xcalloc(result->inputs.len, sizeof(*by_input));
	AUTO_FREE struct cost *by_run = xcalloc(contrast->runs.len, sizeof(*by_run));

	run_costs__for_each(costs, latest, own)
		by_input[own->run] = own->cost;
	for (size_t i = 0; i < contrast->runs.len; i++)
		by_run[i] = by_input[contrast->runs.items[i].input];
	return contrast__judge_part(contrast, by_run);
}

static struct call_node *call_tree__new_node(struct call_tree *tree, const struct run_costs *costs,
					     const uint32_t latest[2])
{
	const struct result *result = tree->result;
	struct hist_entry *entries =
		arena__alloc(&tree->arena, result->nr_sides * sizeof(*entries));
	struct row *row =
		arena__alloc(&tree->arena, sizeof(*row) + result->nr_sides * sizeof(*row->sides));

	row->inclusive = true;
	run_costs__for_each(costs, latest[false], own)
		cost__add(&entries[result->inputs.items[own->run].side].cost, &own->cost);
	run_costs__for_each(costs, latest[true], own)
		cost__add(&entries[result->inputs.items[own->run].side].children, &own->cost);
	for (size_t side = 0; side < result->nr_sides; side++) {
		if (entries[side].children.samples || entries[side].children.period)
			row->sides[side].entry = &entries[side];
		if (!tree->table->contrasts || !tree->table->contrasts[side].noise)
			continue;
		row->sides[side].changes = arena__alloc(&tree->arena, 2 * sizeof(struct change));
		for (size_t kind = 0; kind < 2; kind++)
			row->sides[side].changes[kind] = contrast__judge_list(
				&tree->table->contrasts[side], result, costs, latest[kind]);
	}
	result__compute_row(result, tree->table, row);
	return arena__copy(&tree->arena, &(struct call_node){ .row = row },
			   sizeof(struct call_node));
}

static void call_node__withdraw(struct call_node *node, const struct result *result)
{
	for (size_t side = 0; side < result->nr_sides; side++)
		for (size_t kind = 0; node->row->sides[side].changes && kind < 2; kind++)
			change__withdraw(&node->row->sides[side].changes[kind]);
}

/* A stack is two loads away from its hit, so each load is started some way before the next. */
static ALWAYS_INLINE void call_hit__prefetch(const struct call_hit *hit,
					     const struct profile *profile)
{
	const struct profile_sample *samples = profile->samples.items;

	__builtin_prefetch(&samples[hit[LOOKAHEAD].sample].key.callers);
	__builtin_prefetch(&samples[hit[LOOKAHEAD].sample].cost.squares);
	stack_table__prefetch(&profile->stacks, samples[hit[LOOKAHEAD / 2].sample].key.callers);
}

static void call_tree__add_paths(struct call_tree *tree, size_t input, const struct call_hits *hits,
				 struct run_costs *costs, uint32_t latest[2])
{
	const struct profile_names *names = &tree->result->names->profiles.items[input];
	CLEANUP(stack_reader__exit)
	struct stack_reader reader = stack_reader__init(names, &tree->result->filter);

	vector__reserve(&tree->paths, hits->len);
	vector__for_each(hits, hit) {
		const struct profile_sample *sample = &names->profile->samples.items[hit->sample];
		struct stack callers = stack_reader__callers(&reader, &sample->key);
		uint32_t depth = hit->depth == OUTERMOST ? callers.len : hit->depth;

		if (vector__last(hits) - hit >= LOOKAHEAD)
			call_hit__prefetch(hit, names->profile);
		run_costs__add_call(costs, latest, input, &sample->cost, hit->is_self);
		if (depth > callers.len)
			continue;
		if (callers.len && callers.frames == reader.expanded.items)
			callers.frames = arena__copy(&tree->arena, callers.frames,
						     callers.len * sizeof(*reader.expanded.items));
		vector__push(&tree->paths,
			     { sample, callers, depth, input, .is_self = hit->is_self });
	}
}

struct call_tree *call_tree__new(const struct result *result, const struct table *table,
				 struct tree_view view, const struct call_hits *hits)
{
	struct call_tree *tree = xcalloc(1, sizeof(*tree));
	struct run_costs costs = { 0 };
	uint32_t latest[2] = { 0 };

	*tree = (struct call_tree){ .result = result, .table = table, .view = view };
	for (size_t i = 0; i < result->inputs.len; i++)
		call_tree__add_paths(tree, i, &hits[i], &costs, latest);
	tree->root = call_tree__new_node(tree, &costs, latest);
	vector__exit(&costs);
	tree->root->end = tree->paths.len;
	return tree;
}

void call_tree__delete(struct call_tree *tree)
{
	if (!tree)
		return;
	vector__exit(&tree->paths);
	arena__exit(&tree->arena);
	free(tree);
}

/* Moves @path on by a frame, into the branch of that frame's function. */
static void fork__take(struct fork *fork, const struct call_tree *tree, struct call_path *path)
{
	const struct profile_names *names = &tree->result->names->profiles.items[path->input];
	uint32_t frame =
		path->depth ? stack__at(path->callers, path->depth - 1) : path->sample->key.frame;
	uint32_t branch = hashmap__id(&fork->branches, &names->frames[frame]);
	bool outward = tree->view.direction == TREE_CALLERS;

	/* The paths of a node are in the order of their inputs. */
	run_costs__add_call(&fork->costs, fork->branches.items[branch].latest, path->input,
			    &path->sample->cost, outward ? path->is_self : !path->depth);
	path->depth += outward ? 1 : UINT32_MAX;
	path->branch = call_path__has_ended(path) ? NO_BRANCH : branch;
	fork->branches.items[branch].nr_paths += path->branch == branch;
}

static double fork__largest_share(const struct fork *fork, const struct call_tree *tree,
				  const struct fork_branch *branch)
{
	struct share share = { 0 };
	size_t last_side = 0;
	double largest = 0;

	run_costs__for_each(&fork->costs, branch->latest[true], own) {
		size_t side = tree->result->inputs.items[own->run].side;

		if (side != last_side)
			share.period = 0;
		last_side = side;
		share.period += own->cost.period;
		share.total = result__total(tree->result, tree->table, side)->period;
		largest = max(largest, share__percent(&share));
	}
	return largest;
}

static int fork_branch__cmp(const void *left, const void *right, void *unused)
{
	const struct fork_branch *a = *(struct fork_branch *const *)left,
				 *b = *(struct fork_branch *const *)right;

	if (a->percent != b->percent)
		return compare(b->percent, a->percent);
	return strcmp(a->node->function->text, b->node->function->text) ?: compare(a->key, b->key);
}

/* Gives each child room for its paths, but leaves it empty. Returns the room that they take. */
static size_t fork__make_children(struct fork *fork, struct call_tree *tree,
				  struct call_node *parent)
{
	struct call_node **link = &parent->first_child;
	VECTOR(struct fork_branch *) kept = { 0 };
	size_t start = parent->start;

	vector__for_each(&fork->branches, branch) {
		branch->percent = fork__largest_share(fork, tree, branch);
		if (branch->percent < tree->view.limit) {
			tree->has_omissions = true;
			continue;
		}
		branch->node = call_tree__new_node(tree, &fork->costs, branch->latest);
		branch->node->function = names__get(tree->result->names, branch->key);
		if (!strcmp(branch->node->function->text, PREEMPTED_NAME))
			call_node__withdraw(branch->node, tree->result);
		vector__push(&kept, branch);
	}
	vector__sort(&kept, fork_branch__cmp, NULL);
	vector__for_each(&kept, branch) {
		struct call_node *child = *link = (*branch)->node;

		child->parent = parent;
		child->depth = parent->depth + 1;
		child->start = child->end = start;
		start += (*branch)->nr_paths;
		link = &child->next;
	}
	vector__exit(&kept);
	return start - parent->start;
}

static void fork__deal_paths(const struct fork *fork, struct call_path *paths,
			     const struct call_node *parent, size_t nr_kept)
{
	AUTO_FREE struct call_path *dealt = xreallocarray(NULL, nr_kept, sizeof(*dealt));

	for (size_t i = parent->start; i < parent->end; i++) {
		uint32_t branch = paths[i].branch;
		struct call_node *child =
			branch == NO_BRANCH ? NULL : fork->branches.items[branch].node;

		if (child)
			dealt[child->end++ - parent->start] = paths[i];
	}
	memcpy(paths + parent->start, dealt, nr_kept * sizeof(*dealt));
}

static struct call_node *call_tree__branch(struct call_tree *tree, struct call_node *node)
{
	struct call_path *paths = tree->paths.items;
	struct fork fork = { 0 };
	size_t nr_kept;

	for (size_t i = node->start; i < node->end; i++) {
		if (i + LOOKAHEAD < node->end) {
			const struct call_path *later = &paths[i + LOOKAHEAD];

			__builtin_prefetch(&later->sample->cost);
			if (later->depth)
				__builtin_prefetch(later->callers.frames);
		}
		fork__take(&fork, tree, &paths[i]);
	}
	nr_kept = fork__make_children(&fork, tree, node);
	if (nr_kept)
		fork__deal_paths(&fork, paths, node, nr_kept);
	node->end = node->start;
	hashmap__exit(&fork.branches);
	vector__exit(&fork.costs);
	return node->first_child;
}

/* The only child of @node, if it has nearly all that @head costs. */
static struct call_node *call_tree__heir(struct call_tree *tree, struct call_node *node,
					 const struct call_node *head)
{
	struct call_node *child = call_tree__branch(tree, node);

	if (!child || child->next || !strcmp(child->function->text, CUT_NAME))
		return NULL;
	return row__costs_as_much(child->row, head->row, tree->result->nr_sides) ? child : NULL;
}

/* The frames between @head and the last that has all of its cost become one node. */
static void call_tree__fold_below(struct call_tree *tree, struct call_node *head)
{
	struct call_node *last = head, *heir, *run;
	size_t nr_heirs = 0;

	for (; (heir = call_tree__heir(tree, last, head)); last = heir)
		nr_heirs++;
	if (nr_heirs <= MIN_FOLDED_FRAMES)
		return;
	run = head->first_child;
	run->nr_folded = nr_heirs - 1;
	run->last_folded = last->parent->function;
	run->is_settled = true;
	run->first_child = last;
	last->parent = run;
	last->depth = head->depth + 2;
}

/* The first child of @node, or NULL. The first call makes those that reach the limit. */
static struct call_node *call_tree__unfold(struct call_tree *tree, struct call_node *node)
{
	if (node->is_settled)
		return node->first_child;
	node->is_settled = true;
	for (struct call_node *child = call_tree__branch(tree, node); child; child = child->next)
		child->depth = node->depth + 1;
	if (tree->view.folds && node->depth)
		call_tree__fold_below(tree, node);
	return node->first_child;
}

bool call_tree__has_children(struct call_tree *tree, struct call_node *node)
{
	if (tree->view.limit)
		return call_tree__unfold(tree, node);
	return node->first_child || node->start < node->end;
}

bool row__costs_as_much(const struct row *row, const struct row *other, size_t nr_sides)
{
	for (size_t side = 0; side < nr_sides; side++) {
		uint64_t a = row__cost(row, side).period, b = row__cost(other, side).period;

		if (max(a, b) - min(a, b) > max(a, b) / 100)
			return false;
	}
	return true;
}

struct call_node *call_node__skip(const struct call_node *node)
{
	while (node && !node->next)
		node = node->parent;
	return node ? node->next : NULL;
}

struct call_node *call_tree__next(struct call_tree *tree, struct call_node *node)
{
	return call_tree__unfold(tree, node) ?: call_node__skip(node);
}

char *call_tree__label(const struct call_tree *tree, const struct call_node *node)
{
	const struct name *name = node->function;

	if (node->nr_folded)
		return xasprintf("[%zu frames] %s ... %s", node->nr_folded, name->text,
				 node->last_folded->text);
	/* A tree has no dso column to tell unnamed code apart. `brief` is set if the text does. */
	if (name->key.scope && !name->brief) {
		const char *dso = names__get(tree->result->names, name->key.scope)->text;

		if (strcmp(dso, name->text) != 0)
			return xasprintf("%s (%s)", name->text, dso);
	}
	return xstrdup(name->label ?: name->text);
}
