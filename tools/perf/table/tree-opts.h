/* SPDX-License-Identifier: GPL-2.0 */
/* Which call trees to show: -g. */
#pragma once

#include "lib/error.h"
#include "lib/strlist.h"

enum tree_direction { TREE_DEFAULT, TREE_CALLERS, TREE_CALLEES };

/* All zeros is no trees. */
struct tree_opts {
	bool shown;
	enum tree_direction direction;
	bool has_limit;
	double limit;
};

/* The options with their defaults worked out. */
struct tree_view {
	enum tree_direction direction;
	double limit; /* A node must have this percentage on some side. */
	bool folds; /* A long run of frames that only pass their cost on is one node. */
};

/* Takes a comma list in perf's manner, such as graph,0.5,caller. */
int tree_opts__parse(struct tree_opts *opts, const char *text, struct error *err);
int tree_opts__parse_limit(struct tree_opts *opts, const char *text, struct error *err);
/* The words to offer, which leave out those taken only for perf's sake. */
void tree_words__list(struct strlist *names);
struct tree_view tree_opts__view(const struct tree_opts *opts, bool inclusive);

static inline const char *tree_view__noun(const struct tree_view *view)
{
	return view->direction == TREE_CALLERS ? "callers" : "callees";
}
