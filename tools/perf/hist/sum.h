/* SPDX-License-Identifier: GPL-2.0 */
/* From the samples of a profile to the entries of hists. */
#pragma once

#include "hist/hists.h"

/*
 * Adds a run to @by_event[N] from the samples of the profile's event N. Skips those with NULL.
 * Events with the same hists make one run. With @children, callers get entries too.
 * The result does not depend on @nr_threads.
 */
void hists__add_run(struct hists *const *by_event, const struct profile_names *names,
		    const struct sort_order *order, const struct filter *filter, bool children,
		    unsigned int nr_threads);
