/* SPDX-License-Identifier: GPL-2.0 */
/* Comparing with inputs that hold less than a recording does. */
#pragma once

#include "hist/filter.h"

/*
 * Takes the default keys that an input cannot serve out of @resolved, which came from @asked.
 * Fails if the user named such a key, or gave a filter on it.
 */
int sort_order__fit(struct sort_order *resolved, const struct sort_order *asked,
		    const struct filter_opts *filters, const struct profile *profile,
		    struct error *err);

/* Fails if @profile is of a format without stacks, and says that it cannot give @what. */
int profile__need_stacks(const struct profile *profile, const char *what, struct error *err);
/* Fails if @profile is of such a format, and has no inclusive costs for rows in this @order. */
int profile__need_inclusive(const struct profile *profile, const struct sort_order *order,
			    struct error *err);
