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
