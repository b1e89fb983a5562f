// SPDX-License-Identifier: GPL-2.0
#include "findings/library-calls.h"

#include <math.h>

#include "findings/arcs.h"
#include "findings/path-sums.h"

/* The calls that have no arc changed if they moved these shares of the total and of the callee's
 * change. */
#define OF_TOTAL 0.001
#define OF_CALLEE 0.1

enum role {
	ROLE_LIBRARY, /* It leads to none of the program's code, so its whole cost is its caller's.
		       */
	ROLE_CALLS_BACK,
	ROLE_PROGRAM,
};

struct library_charger {
	struct paths *paths;
	const struct arcs *arcs;
	uint8_t *roles; /* By name id. */
	struct path_sums *sums; /* The paths to be. */
};

static const struct profile_names *paths__names_of(const struct paths *paths, uint32_t run)
{
	return &paths->result->names->profiles.items[paths->contrast->runs.items[run].input];
}

static void library_charger__find_roles(struct library_charger *charger)
{
	VECTOR(uint32_t) pending = { 0 };

	vector__for_each(&charger->paths->costs, own) {
		uint32_t function = own->functions[0];

		if (function & FOREIGN || charger->roles[function])
			continue;
		charger->roles[function] = ROLE_PROGRAM;
		vector__push(&pending, function);
	}
	while (pending.len) {
		uint32_t callee = pending.items[--pending.len];

		arcs__for_each_caller(charger->arcs, callee, arc) {
			if (charger->roles[arc->key.caller])
				continue;
			charger->roles[arc->key.caller] = ROLE_CALLS_BACK;
			vector__push(&pending, arc->key.caller);
		}
	}
	vector__exit(&pending);
}

/*
 * A call from within a recursion has no arc. If such calls changed, as when a caller was inlined
 * into a recursive function, the arcs that are left would tell of changes that did not happen.
 */
static bool library_charger__knows_callers(const struct library_charger *charger, uint32_t callee)
{
	const struct arc_node *node = &charger->arcs->nodes[callee];
	double growth = node->inclusive[NEW] - node->inclusive[OLD];
	double hidden = growth - (node->incoming[NEW] - node->incoming[OLD]);

	return fabs(hidden) <=
	       fmax(OF_TOTAL * charger->paths->contrast->total.old, OF_CALLEE * fabs(growth));
}

/* Without a @caller, the path has one step. */
static void library_charger__add_call(const struct library_charger *charger, uint32_t run,
				      uint32_t callee, uint32_t caller, uint64_t period)
{
	const uint32_t path[] = { callee | FOREIGN, caller };
	struct path_cost own = { path, caller == NO_SYMBOL ? 1 : 2, run,
				 .cost = cost__exact(period) };

	path_sums__add(charger->sums, own, &charger->paths->arenas[run]);
}

/*
 * Adds the program's calls of libraries, and returns their cost. By name id, @uncalled gets what a
 * library function costs beyond those calls and the calls from other library functions.
 */
static double library_charger__add_calls(const struct library_charger *charger, uint32_t run,
					 double *uncalled)
{
	const struct profile_names *ids = paths__names_of(charger->paths, run);
	double charged = 0;

	vector__for_each(&ids->profile->calls, call) {
		uint32_t caller = ids->frames[call->key.caller], callee;

		if (!paths__have_call(charger->paths, run, call))
			continue;
		if (charger->roles[caller] == ROLE_LIBRARY)
			uncalled[caller] += (double)call->period;
		if (call->key.callee == NO_CALLEE || charger->roles[caller] == ROLE_CALLS_BACK)
			continue;
		callee = ids->frames[call->key.callee];
		if (charger->roles[callee] != ROLE_LIBRARY ||
		    (charger->roles[caller] == ROLE_PROGRAM &&
		     !library_charger__knows_callers(charger, callee)))
			continue;
		uncalled[callee] -= (double)call->period;
		if (charger->roles[caller] != ROLE_PROGRAM)
			continue;
		library_charger__add_call(charger, run, callee, caller, call->period);
		charged += (double)call->period;
	}
	return charged;
}

/*
 * What no function of the program's is known to have called stays with the outermost library
 * function. Recursion may count some of that twice, so it is scaled to what is left of the @whole.
 */
static void library_charger__add_run(const struct library_charger *charger, uint32_t run,
				     double whole)
{
	size_t nr_names = charger->paths->result->names->all.len;
	AUTO_FREE double *uncalled = xcalloc(nr_names, sizeof(*uncalled));
	double left = whole - library_charger__add_calls(charger, run, uncalled), sum = 0;

	for (uint32_t i = 0; i < nr_names; i++)
		sum += fmax(uncalled[i], 0);
	for (uint32_t i = 0; left > 0 && i < nr_names; i++)
		if (uncalled[i] > 0)
			library_charger__add_call(charger, run, i, NO_SYMBOL,
						  (uint64_t)round(uncalled[i] / sum * left));
}

void paths__charge_library_calls(struct paths *paths)
{
	CLEANUP(arcs__exit) struct arcs arcs = arcs__collect(paths);

	if (!arcs.nodes || !contrast__is_exact(paths->contrast) ||
	    result__is_filtered(paths->result))
		return;

	AUTO_FREE uint8_t *roles = xcalloc(paths->result->names->all.len, sizeof(*roles));
	AUTO_FREE double *wholes = xcalloc(paths->contrast->runs.len, sizeof(*wholes));
	struct path_sums sums = { 0 };
	struct library_charger charger = { paths, &arcs, roles, &sums };

	library_charger__find_roles(&charger);
	vector__for_each(&paths->costs, own) {
		if (roles[own->functions[0] & ~FOREIGN] == ROLE_LIBRARY)
			wholes[own->run] += (double)own->cost.period;
		else
			path_sums__add_unique(&sums, own);
	}
	for (uint32_t run = 0; run < paths->contrast->runs.len; run++)
		library_charger__add_run(&charger, run, wholes[run]);
	paths__replace_costs(paths, &sums);
}
