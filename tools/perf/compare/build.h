/* SPDX-License-Identifier: GPL-2.0 */
/* From profiles to a result. */
#pragma once

#include "table/result.h"

/*
 * @sides has a side for each profile: from 0 for the baseline, rising without gaps. NULL gives each
 * its own. Borrows @profiles and @opts, and leaves them fit for another result, such as a zoomed
 * one. On failure, as when no event pairs, fills @err and returns NULL.
 */
struct result *result__new(const struct profiles *profiles, const unsigned int *sides,
			   const struct compare_opts *opts, struct error *err);
/*
 * The result that the options of @old give now. The two share their names, so the options must not
 * have changed in their keys, names, events or needs.
 */
struct result *result__renew(const struct result *old);
void result__delete(struct result *result); /* Accepts NULL. */
DEFINE_SCOPED(result)
