// SPDX-License-Identifier: GPL-2.0
#include "findings/moves.h"

#include <math.h>

#include "findings/parts.h"
#include "findings/path-sums.h"

void moves__exit(struct moves *moves)
{
	vector__for_each(&moves->list, move)
		vector__exit(&move->hosts);
	vector__exit(&moves->list);
}

bool moves__involve(const struct moves *moves, uint32_t symbol)
{
	vector__for_each(&moves->list, move) {
		if (move->function == symbol)
			return true;
		vector__for_each(&move->hosts, host)
			if (host->symbol == symbol)
				return true;
	}
	return false;
}

uint32_t moves__old_name(const struct moves *moves, uint32_t symbol)
{
	vector__for_each(&moves->list, move)
		if (move->kind == MOVE_RENAMED && move->hosts.items->symbol == symbol)
			return move->function;
	return symbol;
}

static bool move__is_at(const struct move *move, struct stack path, size_t depth)
{
	uint32_t caller = depth + 1 < path.len ? stack__at(path, depth + 1) : NO_SYMBOL;

	return stack__at(path, depth) == move->function &&
	       (move->caller == ANY_CALLER || move->caller == caller);
}

static bool move__is_in(const struct move *move, struct stack path)
{
	for (size_t i = 0; i < path.len; i++)
		if (move__is_at(move, path, i))
			return true;
	return false;
}

static bool move__has_host_in(const struct move *move, struct stack path)
{
	vector__for_each(&move->hosts, host)
		for (size_t i = 0; i < path.len; i++)
			if (stack__at(path, i) == host->symbol)
				return true;
	return false;
}

/* Fills @functions with @path, but with @host in the place of what moved. Returns their number. */
static uint32_t move__rewrite(const struct move *move, struct stack path, uint32_t host,
			      uint32_t *functions)
{
	uint32_t len = 0;

	for (size_t i = 0; i < path.len; i++) {
		uint32_t function = move__is_at(move, path, i) ? host : stack__at(path, i);

		if (!len || functions[len - 1] != function)
			functions[len++] = function;
	}
	return len;
}

static struct cost cost__part(const struct cost *cost, double share)
{
	if (share == 1)
		return *cost;
	return (struct cost){ (uint64_t)ceil((double)cost->samples * share),
			      (uint64_t)round((double)cost->period * share),
			      cost->squares * share };
}

static void path_sums__add_undone(struct path_sums *sums, const struct path_cost *own,
				  const struct move *move, struct arena *arena)
{
	AUTO_FREE uint32_t *functions = xcalloc(own->len, sizeof(*functions));

	vector__for_each(&move->hosts, host) {
		uint32_t len = move__rewrite(move, path_cost__path(own), host->symbol, functions);

		path_sums__add(sums,
			       (struct path_cost){ functions, len, own->run,
						   .cost = cost__part(&own->cost, host->share) },
			       arena);
	}
}

void paths__undo_move(struct paths *paths, const struct move *move)
{
	struct path_sums sums = { 0 };

	vector__for_each(&paths->costs, own) {
		if (move__is_in(move, path_cost__path(own)))
			path_sums__add_undone(&sums, own, move, &paths->arenas[own->run]);
		else if (move__has_host_in(move, path_cost__path(own)))
			path_sums__add(&sums, *own, NULL);
		else
			path_sums__add_unique(&sums, own);
	}
	paths__replace_costs(paths, &sums);
	/* Another event may have no sample in the host. */
	vector__for_each(&move->hosts, host)
		if (!paths->dsos[host->symbol])
			paths->dsos[host->symbol] = paths->dsos[move->function];
}

void paths__undo_moves(struct paths *paths, const struct moves *moves)
{
	vector__for_each(&moves->list, move)
		paths__undo_move(paths, move);
}

static bool move__leaves_host(const struct move *move)
{
	return move->kind == MOVE_NO_LONGER_INLINED || move->kind == MOVE_OUT_OF_CALLER;
}

/* The calls of one function from several callers are one finding. */
static bool move__is_like(const struct move *move, const struct move *other)
{
	return move->function == other->function &&
	       move__leaves_host(move) == move__leaves_host(other);
}

struct hosts {
	HASHMAP(struct { struct part_key key; }) parts;
};

static struct change hosts__judge(const struct hosts *hosts, const struct paths *paths)
{
	AUTO_FREE struct cost *costs = xcalloc(paths->contrast->runs.len, sizeof(*costs));

	vector__for_each(&paths->costs, own) {
		bool holds = false;

		vector__for_each(&hosts->parts, part)
			holds |= part_key__holds(&part->key, path_cost__path(own));
		if (holds)
			cost__add(&costs[own->run], &own->cost);
	}
	return contrast__judge_part(paths->contrast, costs);
}

/* @first is the first of its like. */
static struct finding moves__describe(const struct moves *moves, const struct move *first,
				      const struct paths *paths)
{
	uint32_t host = first->hosts.items->symbol;
	uint32_t to = move__leaves_host(first) ? first->function : host;
	struct finding finding = {
		.kind = FINDING_MOVED,
		.table = paths->table,
		.symbol = to,
		.dso = paths->dsos[to],
		.only_callee = NO_SYMBOL,
		.move = { first->kind, .from = to == host ? first->function : host },
	};
	struct hosts hosts = { 0 };

	vector__for_each(&moves->list, move) {
		if (!move__is_like(move, first))
			continue;
		finding.move.amount += move->amount;
		vector__for_each(&move->hosts, each) {
			struct part_key key = { each->symbol,
						first->has_callees ? PART_ALL : PART_SELF };

			hashmap__findnew(&hosts.parts, &key);
		}
	}
	finding.move.nr_other_hosts = hosts.parts.len - 1;
	finding.change = hosts__judge(&hosts, paths);
	hashmap__exit(&hosts.parts);
	return finding;
}

void findings__add_moves(struct findings *findings, const struct moves *moves,
			 const struct paths *paths, double least)
{
	const struct change *total = contrast__total(paths->contrast, paths->result);

	vector__for_each(&moves->list, move) {
		const struct move *first = moves->list.items;

		while (!move__is_like(first, move))
			first++;
		if (first != move)
			continue;

		struct finding finding = moves__describe(moves, move, paths);

		finding.weight = finding.move.amount / (total->old ?: total->new);
		if (finding.move.amount >= least && finding.change.old && finding.change.new)
			vector__push(&findings->list, finding);
	}
}
