/* SPDX-License-Identifier: GPL-2.0 */
/* A clear change, charged to the function of the program's own that best explains it. */
#pragma once

#include "match/code/code-change.h"
#include "table/changes.h"

enum finding_kind { FINDING_SELF, FINDING_CALLEES, FINDING_WAITING, FINDING_MOVED };
enum { MAX_FINDINGS = 5, MAX_DETAILS = 3 };

#define NO_SYMBOL UINT32_MAX

enum move_kind {
	MOVE_INLINED, /* The debug information shows these two. */
	MOVE_NO_LONGER_INLINED,
	MOVE_INTO_CALLER, /* Only the stacks show these two. */
	MOVE_OUT_OF_CALLER,
	MOVE_RENAMED,
};

struct finding {
	enum finding_kind kind;
	const struct table *table;
	uint32_t symbol, dso; /* Name ids. */
	/* Set if the change is that of its calls of one function, and otherwise NO_SYMBOL. */
	uint32_t only_callee;
	/* Its calls of another function, which changed the other way. All zeros if there are none.
	 */
	struct opposite_call {
		uint32_t callee;
		double difference;
	} opposite;
	struct change change;
	double weight; /* The difference as a share of the total, which orders the findings. */
	enum code_change code;
	/* The inputs count calls, and `calls` belong to the same code as `change`. */
	bool has_calls;
	double calls[2]; /* How often it is called in a run of each side. */
	double callee_calls[2]; /* The same for its first callee, from any caller. */
	bool has_callers; /* The stacks tell who calls it. */
	bool is_foreign; /* It is a library's or the kernel's, since no stack leads further. */
	bool others_are_flat; /* The other callers of its first callee did not change. */
	double share; /* The part of the difference that is in its own code, or in its callees. */
	uint32_t callees[MAX_DETAILS]; /* Those that changed most. */
	size_t nr_callees;
	struct finding_line {
		char *file;
		uint32_t number;
	} lines[MAX_DETAILS]; /* Those that changed most. */
	size_t nr_lines;
	uint32_t lines_of; /* `symbol`, or the one of `included` that has most of the change. */
	char *inlined; /* An edited function that is inlined in it and has most of the change. */
	uint32_t included[MAX_DETAILS]; /* Functions whose cost counts as its own, after a move. */
	size_t nr_included;
	/* In a move, `symbol` received the cost, and `change` is that of all its functions. */
	struct finding_move {
		enum move_kind kind;
		uint32_t from;
		size_t nr_other_hosts; /* Callers that took part, beyond the one that is named. */
		double amount;
	} move;
	/* The same code in the other events that were recorded. */
	VECTOR(struct other_event {
		const struct table *table;
		struct change change;
	}) others;
};

struct findings {
	/* Regressions, the largest first; then improvements and moves. */
	VECTOR(struct finding) list;
	const struct table *table; /* The event that is explained: the first that was recorded. */
	size_t side;
	double unexplained; /* The part of its total's difference that is in no finding. */
};

/* With the machine's part taken out, as its interval is. */
static inline double change__difference(const struct change *change)
{
	return change->new - change->old;
}
