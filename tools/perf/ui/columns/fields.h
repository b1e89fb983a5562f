/* SPDX-License-Identifier: GPL-2.0 */
/* report -F: the columns that the user picked, in their order. */
#pragma once

#include "hist/sort.h"

enum { MAX_FIELDS = 16 };

enum hpp_figure { FIGURE_OVERHEAD, FIGURE_CHILDREN, FIGURE_SAMPLES, FIGURE_PERIOD, NR_FIGURES };

struct hpp_field {
	const struct sort_key *key; /* NULL for a figure. */
	enum hpp_figure figure;
};

/* All zeros picks none. */
struct hpp_fields {
	struct hpp_field items[MAX_FIELDS];
	size_t len;
	bool replace_default; /* Otherwise they follow the usual figures. */
};

/* Takes a list such as sample,sym or +period. Adds its keys to @order, and borrows them from it. */
int hpp_fields__parse(struct hpp_fields *fields, const char *text, struct sort_order *order,
		      struct error *err);
void hpp_fields__list(struct strlist *names);
