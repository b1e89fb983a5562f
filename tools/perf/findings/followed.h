/* SPDX-License-Identifier: GPL-2.0 */
/* One cost, described by names, so that it can be found again in a comparison of other builds. */
#pragma once

#include "findings/finding.h"

struct followed_cost {
	char *event;
	char *symbol; /* NULL for the total of what passes the filters. */
	char *only_callee; /* As in struct finding. */
	bool is_self;
	bool is_provisional; /* More runs may show a change that is better to follow. */
};

/*
 * What is best followed in a result that has findings: what the filters name, or else the largest
 * finding, or else a total. Returns false if none of those has clearly changed.
 */
bool followed_cost__choose(struct followed_cost *cost, const struct result *result);
/* The table of its event in @result, or NULL. */
const struct table *followed_cost__table(const struct followed_cost *cost,
					 const struct result *result);
struct change followed_cost__change(const struct followed_cost *cost, const struct result *result,
				    const struct table *table);
void followed_cost__exit(struct followed_cost *cost);
