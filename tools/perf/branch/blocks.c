// SPDX-License-Identifier: GPL-2.0
#include "branch/blocks.h"

#include <math.h>

struct block_key {
	struct hist_key row;
	struct code_position start, end;
};

/* Blocks that are the same in line and offset share an entry from the start. */
struct block_sums {
	HASHMAP(struct block_sum {
		struct block_key key;
		struct program_block *block;
	}) all;
};

void block_sums__delete(struct block_sums *sums)
{
	if (sums)
		hashmap__exit(&sums->all);
	free(sums);
}

/* An interrupt, or a branch that went unrecorded, joins the ends of two different blocks. */
static bool profile__is_straight(const struct profile *profile, const struct profile_block_key *key)
{
	const struct frame *start = &profile->frames.items[key->start];
	const struct frame *end = &profile->frames.items[key->end];

	return start->key.dso && start->key.dso == end->key.dso && start->function == end->function;
}

static struct program_block *result__block(struct result *result, struct table *table,
					   const struct block_key *key)
{
	table->blocks = table->blocks ?: xcalloc(1, sizeof(*table->blocks));

	struct block_sum *sum = hashmap__findnew(&table->blocks->all, key);
	size_t size = sizeof(*sum->block) + result->nr_sides * sizeof(*sum->block->sides);

	sum->block = sum->block ?: arena__alloc(&result->arena, size);
	return sum->block;
}

void result__add_blocks(struct result *result, size_t input, const uint32_t *tables)
{
	const struct profile_names *ids = &result->names->profiles.items[input];
	const struct profile *profile = ids->profile;

	if (!profile->branches)
		return;
	vector__for_each(&profile->branches->blocks, own) {
		struct sample_key sample = { own->key.event, own->key.labels,
					     .frame = own->key.end };
		struct block_key key = {
			.start = names__code_position(result->names, ids, own->key.start),
			.end = names__code_position(result->names, ids, own->key.end),
		};

		if (tables[sample.event] == NO_PARTNER ||
		    !profile__is_straight(profile, &own->key) ||
		    !filter__admits(&result->filter, ids, &sample))
			continue;
		for (size_t i = 0; i < result->sort.len; i++)
			key.row.names[i] = sort_key__id(result->sort.keys[i], ids, &sample);

		struct table *table = &result->tables.items[tables[sample.event]];
		struct block_side *side = &result__block(result, table, &key)->sides[ids->side];
		uint32_t dso = profile->frames.items[sample.frame].key.dso;

		side->start = key.start;
		side->end = key.end;
		side->build_id = &profile->dsos.items[dso].build_id;
		timing__add(&side->timing, &own->timing);
	}
}

/* Each clears the parts of a key that a rebuild may change. False if too little is left. */
typedef bool loosen_fn(struct block_key *key);

static bool block_key__keep_lines_and_length(struct block_key *key)
{
	key->end.offset -= key->start.offset;
	key->start.offset = 0;
	return code_positions__have_lines(&key->start, &key->end);
}

static bool block_key__keep_lines(struct block_key *key)
{
	key->start.offset = key->end.offset = 0;
	return code_positions__have_lines(&key->start, &key->end);
}

static bool block_key__keep_offsets(struct block_key *key)
{
	key->start.line = key->end.line = NO_LINE;
	return true;
}

/* Whether two blocks with equal loosened keys are the same. In one build, nothing moves. */
static bool block_side__may_pair(const struct block_side *old, const struct block_side *new)
{
	if (!code_positions__have_lines(&old->start, &old->end) ||
	    !code_positions__have_lines(&new->start, &new->end))
		return true;
	if (old->start.line != new->start.line || old->end.line != new->end.line)
		return false;
	return !old->build_id->size ||
	       memcmp(old->build_id, new->build_id, sizeof(*old->build_id)) != 0;
}

/* Gives the baseline's blocks that @side lacks those of @side that have the same loosened key. */
static void block_sums__pair(struct block_sums *sums, size_t side, loosen_fn *loosen)
{
	HASHMAP(struct queue {
		struct block_key key;
		size_t first; /* A position in @sums plus one, as are those in @next. */
	}) queues = { 0 };
	AUTO_FREE size_t *next = xcalloc(sums->all.len, sizeof(*next));

	for (size_t i = sums->all.len; i--;) {
		struct block_key key = sums->all.items[i].key;
		const struct block_side *sides = sums->all.items[i].block->sides;

		if (!sides[0].timing.count || sides[side].timing.count || !loosen(&key))
			continue;

		struct queue *queue = hashmap__findnew(&queues, &key);

		next[i] = queue->first;
		queue->first = i + 1;
	}
	vector__for_each(&sums->all, sum) {
		struct block_side *new = &sum->block->sides[side];
		struct block_key key = sum->key;

		if (sum->block->sides[0].timing.count || !new->timing.count || !loosen(&key))
			continue;

		struct queue *queue = hashmap__find(&queues, &key);

		if (!queue || !queue->first)
			continue;

		struct block_side *partner = sums->all.items[queue->first - 1].block->sides;

		if (!block_side__may_pair(&partner[0], new))
			continue;
		partner[side] = *new;
		*new = (struct block_side){ 0 };
		queue->first = next[queue->first - 1];
	}
	hashmap__exit(&queues);
}

double program_block__diff(const struct program_block *block, size_t side)
{
	return timing__average(&block->sides[side].timing) -
	       timing__average(&block->sides[0].timing);
}

struct spread program_block__spread(const struct program_block *block, size_t side)
{
	const struct timing *old = &block->sides[0].timing, *new = &block->sides[side].timing;
	struct spread spread = { .len = min(old->count, new->count), .percent = NAN };
	double sum = 0, squares = 0, count;

	spread.len = min(spread.len, (size_t)NR_SPARKS);
	count = (double)spread.len;
	for (size_t i = 0; i < spread.len; i++) {
		spread.distances[i] = abs(new->first[i] - old->first[i]);
		sum += spread.distances[i];
		squares += (double)spread.distances[i] * spread.distances[i];
	}
	if (spread.len > 1 && sum > 0)
		spread.percent = 100 * sqrt((count * squares - sum * sum) / (count - 1)) / sum;
	return spread;
}

static int block_sum__cmp_place(const void *left, const void *right, void *unused)
{
	const struct block_key *a = left, *b = right;
	int order = compare(a->start.offset, b->start.offset);

	order = order ?: compare(a->end.offset, b->end.offset);
	return order ?: memcmp(a, b, sizeof(*a));
}

/* Blocks that do not pair come after those that do. */
static double block_sum__rank(const struct block_sum *sum, size_t side)
{
	double diff = program_block__diff(sum->block, side);

	return isnan(diff) ? -1 : fabs(diff);
}

static int block_sum__cmp_change(const void *a, const void *b, void *side)
{
	double left = block_sum__rank(a, *(size_t *)side),
	       right = block_sum__rank(b, *(size_t *)side);

	return compare(right, left) ?: block_sum__cmp_place(a, b, NULL);
}

static bool result__shows_block(const struct result *result, const struct program_block *block)
{
	bool old = block->sides[0].timing.count, new = false;

	for (size_t side = 1; side < result->nr_sides; side++)
		new |= block->sides[side].timing.count > 0;
	return result->opts->baseline_only ? old && new : old || new;
}

/* Makes a row for each block, from the one that its samples have, if any. */
static void table__link_blocks(struct table *table, struct result *result)
{
	HASHMAP(struct block_chain {
		struct hist_key key;
		struct row *last;
	}) chains = { 0 };
	size_t size = sizeof(struct row) + result->nr_sides * sizeof(struct row_side);

	vector__for_each(&table->rows, row)
		hashmap__findnew(&chains, (*row)->key)->last = *row;
	table->rows.len = 0;
	vector__for_each(&table->blocks->all, sum) {
		struct block_chain *chain = hashmap__findnew(&chains, &sum->key.row);

		if (!result__shows_block(result, sum->block) ||
		    (!chain->last && result->opts->baseline_only))
			continue;

		struct row *row = arena__alloc(&result->arena, size);

		if (chain->last)
			memcpy(row, chain->last, size);
		if (row->block)
			row->block->next = row;
		else
			vector__push(&table->rows, row);
		row->key = &sum->key.row;
		row->next_event = row; /* Blocks are not linked across events. */
		row->position = table->nr_positions++;
		row->event = table - result->tables.items;
		row->block = sum->block;
		chain->last = row;
	}
	hashmap__exit(&chains);
}

void table__pair_blocks(struct table *table, struct result *result)
{
	static loosen_fn *const rounds[] = { block_key__keep_lines_and_length,
					     block_key__keep_lines, block_key__keep_offsets };
	size_t order = compare_opts__order(result->opts, result->nr_sides) ?: 1;

	if (!table->blocks) {
		table->rows.len = 0;
		return;
	}
	/* Blocks that share their lines pair in the order of their code. No lookup follows. */
	vector__sort(&table->blocks->all, block_sum__cmp_place, NULL);
	for (size_t side = 1; side < result->nr_sides; side++)
		for (size_t i = 0; i < ARRAY_SIZE(rounds); i++)
			block_sums__pair(table->blocks, side, rounds[i]);
	vector__sort(&table->blocks->all, block_sum__cmp_change, &order);
	table__link_blocks(table, result);
}
