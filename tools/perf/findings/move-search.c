// SPDX-License-Identifier: GPL-2.0
#include "findings/move-search.h"

#include <assert.h>
#include <math.h>

#include "findings/arc-moves.h"
#include "findings/parts.h"
#include "match/inlined.h"

/* A side lacks a call or a function if it has at most this share of the other side's cost. */
#define TRACE 0.1
/* A smaller share of the total is not looked into. Many small moves may add up in one caller. */
#define LEAST_MOVE 0.001
/* A function of this share of the total can take another's place. */
#define SIZEABLE 0.005
/* The caller must have gained or lost this share of the call's cost, or of its own. */
#define HALF 0.5
/* Code that is mostly new did not move, even if its caller is left with nothing. */
#define SOME 0.2
/* Fewer samples may all fall on one side by chance. */
enum { LEAST_SAMPLES = 5 };
/* Each costs a pass through the paths. */
enum { MAX_TRIES = 100 };

struct move_search {
	struct paths *paths;
	double total;
	struct call_costs calls;
	struct arcs arcs;
	HASHMAP(struct { struct call_cost_key key; }) tried;
	struct inlined_copies copies[2]; /* By the side that has them. */
};

/* What it adds to the mean run of its side. */
static double paths__mean_cost(const struct paths *paths, const struct path_cost *own)
{
	return (double)own->cost.period / paths->contrast->divisors[own->run] /
	       (double)paths->contrast->noise->design.nr_runs[paths__side_of(paths, own->run)];
}

/* The side on which it costs more. */
static int call_cost__side(const struct call_cost *call)
{
	return call->sides[NEW] > call->sides[OLD];
}

static double call_cost__size(const struct call_cost *call)
{
	return fabs(call->sides[NEW] - call->sides[OLD]);
}

static bool call_cost__is_only_on(const struct call_cost *call, int side)
{
	return call->sides[!side] <= TRACE * call->sides[side];
}

static const struct call_cost *move_search__call(const struct move_search *search, uint32_t caller,
						 uint32_t function)
{
	return hashmap__find(&search->calls.all, &((struct call_cost_key){ caller, function }));
}

/* @cost is the mean cost of @own, which is on @side. */
static ALWAYS_INLINE void call_cost__count(struct call_cost *call, const struct path_cost *own,
					   int side, double cost, size_t depth)
{
	assert(call);
	if (call->last == own)
		return;
	call->last = own;
	call->sides[side] += cost;
	call->self[side] += depth ? 0 : cost;
	call->samples += own->cost.samples;
}

static void move_search__sum_calls(struct move_search *search)
{
	const struct paths *paths = search->paths;
	/* By name id: the position of its whole cost, plus one. That spares half the lookups. */
	AUTO_FREE uint32_t *wholes = xcalloc(paths->result->names->all.len, sizeof(*wholes));
	typeof(search->calls.all) *calls = &search->calls.all;

	hashmap__exit(calls);
	search->calls = (struct call_costs){ 0 };
	vector__for_each(&paths->costs, own) {
		double cost = paths__mean_cost(paths, own);
		int side = paths__side_of(paths, own->run);

		for (size_t i = 0; i < own->len; i++) {
			uint32_t function = own->functions[i];
			uint32_t caller = i + 1 < own->len ? own->functions[i + 1] : NO_SYMBOL;
			struct call_cost_key key = { caller, function };

			if (function & FOREIGN)
				continue;
			call_cost__count(hashmap__findnew(calls, &key), own, side, cost, i);
			key.caller = ANY_CALLER;
			wholes[function] = wholes[function] ?: hashmap__id(calls, &key) + 1;
			call_cost__count(&calls->items[wholes[function] - 1], own, side, cost, i);
		}
	}
}

static bool move_search__is_candidate(const struct move_search *search,
				      const struct call_cost *call)
{
	return call->key.caller != ANY_CALLER &&
	       (call->samples >= LEAST_SAMPLES || contrast__is_exact(search->paths->contrast)) &&
	       (call_cost__is_only_on(call, call_cost__side(call)) || search->arcs.nodes) &&
	       call_cost__size(call) >= LEAST_MOVE * search->total &&
	       !name__is_unknown(names__get(search->paths->result->names, call->key.function));
}

/* The runs of a side are of one build, so its first run speaks for it. */
static void move_search__probe(struct move_search *search, int side)
{
	const struct contrast *contrast = search->paths->contrast;
	const size_t first[] = { contrast->runs.items[0].input,
				 contrast->runs.items[contrast->noise->design.nr_runs[OLD]].input };
	VECTOR(uint32_t) symbols = { 0 };

	vector__for_each(&search->calls.all, call)
		if (move_search__is_candidate(search, call) && call_cost__side(call) != side)
			vector__push(&symbols, call->key.function);
	if (symbols.len)
		names__probe_inlined(search->paths->result->names, first[!side], first[side],
				     symbols.items, symbols.len, &search->copies[side]);
	vector__exit(&symbols);
}

static int move_host__cmp(const void *left, const void *right, void *unused)
{
	const struct move_host *a = left, *b = right;

	return compare(b->share, a->share) ?: compare(a->symbol, b->symbol);
}

/*
 * The stacks do not show the host if none were recorded, or if it made a tail call. The host is
 * then a function with the same caller, and each is given as much as it gained or lost.
 */
static void move_search__add_hidden_hosts(const struct move_search *search,
					  const struct call_cost *call, struct move *move)
{
	int side = call_cost__side(call);
	double sum = 0;

	vector__for_each(&search->copies[!side].all, copy) {
		const struct call_cost *host =
			move_search__call(search, call->key.caller, copy->key.host);

		if (copy->key.symbol != call->key.function || !host || !host->sides[!side])
			continue;
		vector__push(&move->hosts,
			     { copy->key.host, fmax(host->sides[!side] - host->sides[side],
						    LEAST_MOVE * host->sides[!side]) });
	}
	vector__sort(&move->hosts, move_host__cmp, NULL);
	if (call->key.caller != NO_SYMBOL)
		move->hosts.len = min(move->hosts.len, (size_t)1);
	vector__for_each(&move->hosts, host)
		sum += host->share;
	vector__for_each(&move->hosts, host)
		host->share /= sum;
}

static bool move_search__try_inlining(const struct move_search *search,
				      const struct call_cost *call, struct move *move)
{
	int side = call_cost__side(call);
	struct inlined_copy_key key = { call->key.function, call->key.caller };
	double room = 0;

	if (hashmap__find(&search->copies[!side].all, &key))
		vector__push(&move->hosts, { call->key.caller, 1 });
	else
		move_search__add_hidden_hosts(search, call, move);
	vector__for_each(&move->hosts, each) {
		const struct call_cost *host = move_search__call(search, ANY_CALLER, each->symbol);

		room += host ? host->sides[!side] : 0;
	}
	move->kind = side == OLD ? MOVE_INLINED : MOVE_NO_LONGER_INLINED;
	/* Only its own code counts, or each frame that passes cost on would be a large move. */
	move->amount = fmin(call->self[side], room);
	return move->hosts.len;
}

/* What runs right below a call, or below the caller itself: a callee or PART_SELF. */
struct callee_work {
	uint32_t key;
	double in_call; /* On the side that has the call. */
	double in_caller[2];
};

struct callee_works {
	HASHMAP(struct callee_work) all;
};

/* Functions that only @side has are passed over, since they may have moved along. */
static uint32_t move_search__work_below(const struct move_search *search, struct stack path,
					size_t depth, int side)
{
	while (depth--) {
		uint32_t callee = stack__at(path, depth);

		if (callee & FOREIGN ||
		    !call_cost__is_only_on(move_search__call(search, ANY_CALLER, callee), side))
			return callee;
	}
	return PART_SELF;
}

/* The depth of the innermost frame of @function; the path's length if there is none. */
static size_t path__find(struct stack path, uint32_t function)
{
	size_t depth = 0;

	while (depth < path.len && stack__at(path, depth) != function)
		depth++;
	return depth;
}

/* Fills @works, and returns the change of what the caller itself does of the call's work. */
static struct change move_search__compare_work(const struct move_search *search,
					       const struct call_cost *call,
					       struct callee_works *works)
{
	const struct paths *paths = search->paths;
	AUTO_FREE struct cost *costs = xcalloc(paths->contrast->runs.len, sizeof(*costs));
	int side = call_cost__side(call);

	vector__for_each(&paths->costs, own) {
		struct stack path = path_cost__path(own);
		size_t depth = path__find(path, call->key.caller);

		if (depth >= path.len || !depth ||
		    stack__at(path, depth - 1) != call->key.function ||
		    paths__side_of(paths, own->run) != side)
			continue;

		uint32_t key = move_search__work_below(search, path, depth - 1, side);

		hashmap__findnew(&works->all, &key)->in_call += paths__mean_cost(paths, own);
	}
	vector__for_each(&paths->costs, own) {
		struct stack path = path_cost__path(own);
		size_t depth = path__find(path, call->key.caller);

		if (depth >= path.len)
			continue;

		uint32_t key = depth ? stack__at(path, depth - 1) : PART_SELF;
		struct callee_work *work = hashmap__find(&works->all, &key);

		if (!work || key == call->key.function)
			continue;
		work->in_caller[paths__side_of(paths, own->run)] += paths__mean_cost(paths, own);
		cost__add(&costs[own->run], &own->cost);
	}
	return contrast__judge_part(paths->contrast, costs);
}

/* Whether the caller clearly does the call's work itself on the other side. */
static bool move_search__try_stacks(const struct move_search *search, const struct call_cost *call,
				    struct move *move)
{
	if (call->key.caller == NO_SYMBOL)
		return false;

	int side = call_cost__side(call);
	struct callee_works works = { 0 };
	struct change own = move_search__compare_work(search, call, &works);
	double size = call_cost__size(call), moved = 0;

	vector__for_each(&works.all, work)
		moved += fmin(work->in_call,
			      fmax(work->in_caller[!side] - work->in_caller[side], 0));
	hashmap__exit(&works.all);

	bool is_enough = moved >= HALF * size ||
			 (moved >= SOME * size && moved >= HALF * fmax(own.old, own.new));

	if (!is_enough || !change__is_clear(&own) || (own.new > own.old) != (side == OLD))
		return false;
	move->kind = side == OLD ? MOVE_INTO_CALLER : MOVE_OUT_OF_CALLER;
	move->amount = moved;
	vector__push(&move->hosts, { call->key.caller, 1 });
	return true;
}

/* The whole cost of the called function, if it is sizeable and only @side has it. Else NULL. */
static const struct call_cost *move_search__stranger(const struct move_search *search,
						     const struct call_cost *call, int side)
{
	if (!move_search__is_candidate(search, call))
		return NULL;

	const struct call_cost *whole = move_search__call(search, ANY_CALLER, call->key.function);

	return whole->sides[!side] || whole->sides[side] < SIZEABLE * search->total ? NULL : whole;
}

static size_t move_search__common_prefix(const struct move_search *search, uint32_t a, uint32_t b)
{
	const char *first = names__get(search->paths->result->names, a)->text;
	const char *second = names__get(search->paths->result->names, b)->text;
	size_t len = 0;

	while (first[len] && first[len] == second[len])
		len++;
	return len;
}

/*
 * The function of similar cost that @caller calls on @side in the place of @other. Of several, it
 * is the one whose name starts most like that of @other. NULL if that does not settle it.
 */
static const struct call_cost *move_search__counterpart(const struct move_search *search,
							uint32_t caller,
							const struct call_cost *other, int side)
{
	const struct call_cost *best = NULL;
	size_t longest = 0;
	bool is_tied = false;

	vector__for_each(&search->calls.all, call) {
		const struct call_cost *whole = call->key.caller == caller ?
							move_search__stranger(search, call, side) :
							NULL;

		if (!whole || fmin(whole->sides[side], other->sides[!side]) <
				      HALF * fmax(whole->sides[side], other->sides[!side]))
			continue;

		size_t prefix = move_search__common_prefix(search, whole->key.function,
							   other->key.function);

		if (best && prefix <= longest) {
			is_tied |= prefix == longest;
			continue;
		}
		best = whole;
		longest = prefix;
		is_tied = false;
	}
	return is_tied ? NULL : best;
}

/*
 * The whole cost of the function that the caller calls on the other side in the place of this one.
 * Each of the two must be the other's best counterpart. NULL if there is none.
 */
static const struct call_cost *move_search__replacement(const struct move_search *search,
							const struct call_cost *call)
{
	int side = call_cost__side(call);
	const struct call_cost *own = move_search__stranger(search, call, side);
	const struct call_cost *other =
		own ? move_search__counterpart(search, call->key.caller, own, !side) : NULL;
	const uint32_t *dsos = search->paths->dsos;

	if (!other || move_search__counterpart(search, call->key.caller, other, side) != own ||
	    dsos[own->key.function] != dsos[other->key.function])
		return NULL;
	return other;
}

/*
 * Whether the function's cost went to its replacement, and not into the caller's own code. An
 * inlined copy in the caller is then only a thin wrapper around that replacement.
 */
static bool move_search__is_replaced(const struct move_search *search, const struct call_cost *call)
{
	const struct call_cost *caller = move_search__call(search, ANY_CALLER, call->key.caller);
	int side = call_cost__side(call);

	return caller && caller->self[!side] - caller->self[side] < HALF * call->self[side] &&
	       move_search__replacement(search, call);
}

static bool move_search__try_rename(const struct move_search *search, const struct call_cost *call,
				    struct move *move)
{
	const struct call_cost *old = move_search__stranger(search, call, OLD);
	const struct call_cost *new = old ? move_search__replacement(search, call) : NULL;

	if (!new)
		return false;
	move->amount = fmin(old->sides[OLD], new->sides[NEW]);
	move->kind = MOVE_RENAMED;
	move->caller = ANY_CALLER;
	vector__push(&move->hosts, { new->key.function, 1 });
	return true;
}

/* Whether functions that call it on one side only do its work themselves on the other. */
static bool move_search__try_arcs(const struct move_search *search, const struct call_cost *call,
				  struct move *move)
{
	int side = call->self[NEW] > call->self[OLD];
	double size = call->self[side] - call->self[!side], gained = 0;

	if (search->arcs.nodes)
		arcs__add_hosts(&search->arcs, &search->calls, side, move);
	vector__for_each(&move->hosts, host)
		gained += host->share;
	move->amount = fmin(gained, size);
	if (!move->hosts.len ||
	    move->amount < fmax(LEAST_MOVE * search->total, side == NEW ? SOME * size : 0)) {
		vector__exit(&move->hosts);
		return false;
	}
	vector__sort(&move->hosts, move_host__cmp, NULL);
	vector__for_each(&move->hosts, host)
		host->share /= gained;
	move->kind = side == OLD ? MOVE_INTO_CALLER : MOVE_OUT_OF_CALLER;
	return true;
}

/* The largest goes first, and of two that are equal the one that calls the other. */
static const struct call_cost *move_search__next(struct move_search *search)
{
	const struct call_cost *next = NULL;

	vector__for_each(&search->calls.all, call)
		if (move_search__is_candidate(search, call) &&
		    !hashmap__find(&search->tried, &call->key) &&
		    (!next || call_cost__size(call) > call_cost__size(next) ||
		     (call->key.function == next->key.caller &&
		      call_cost__size(call) == call_cost__size(next))))
			next = call;
	if (next)
		hashmap__findnew(&search->tried, &next->key);
	return next;
}

/* What was inlined in a function is in that function's host once the move is undone. */
static void inlined_copies__follow(struct inlined_copies *copies, const struct move *move)
{
	for (size_t i = 0, count = copies->all.len; i < count; i++) {
		struct inlined_copy_key key = copies->all.items[i].key;

		if (key.host != move->function || key.symbol == move->hosts.items->symbol)
			continue;
		key.host = move->hosts.items->symbol;
		hashmap__findnew(&copies->all, &key);
	}
}

static void move_search__try_all(struct move_search *search, struct moves *moves)
{
	const struct call_cost *call;

	while (search->tried.len < MAX_TRIES && (call = move_search__next(search))) {
		int side = call_cost__side(call);
		struct move move = { .caller = call->key.caller, .function = call->key.function };

		if (move_search__is_replaced(search, call) ||
		    !move_search__try_inlining(search, call, &move)) {
			move.has_callees = call->self[side] < (1 - TRACE) * call->sides[side];
			if (!move_search__try_stacks(search, call, &move) &&
			    !move_search__try_rename(search, call, &move) &&
			    !move_search__try_arcs(search, call, &move))
				continue;
		}
		vector__push(&moves->list, move);
		inlined_copies__follow(&search->copies[side], &move);
		paths__undo_move(search->paths, &move);
		move_search__sum_calls(search);
	}
	hashmap__exit(&search->tried);
	search->tried = (typeof(search->tried)){ 0 };
}

struct moves paths__extract_moves(struct paths *paths)
{
	const struct change *total = contrast__total(paths->contrast, paths->result);
	struct move_search search = { paths, .total = total->old ?: total->new,
				      .arcs = arcs__collect(paths) };
	struct moves moves = { 0 };

	move_search__sum_calls(&search);
	move_search__probe(&search, OLD);
	move_search__probe(&search, NEW);
	move_search__try_all(&search, &moves);
	/* One move may have hidden another. */
	if (moves.list.len)
		move_search__try_all(&search, &moves);
	hashmap__exit(&search.calls.all);
	arcs__exit(&search.arcs);
	hashmap__exit(&search.copies[OLD].all);
	hashmap__exit(&search.copies[NEW].all);
	return moves;
}
