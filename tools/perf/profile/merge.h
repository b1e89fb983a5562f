/* SPDX-License-Identifier: GPL-2.0 */
/* Sums profiles, of other runs and other hosts, one at a time. */
#pragma once

#include "lib/error.h"
#include "profile/profile.h"

struct merger;

/* Borrows @sum, which is empty. */
struct merger *merger__new(struct profile *sum);
void merger__delete(struct merger *merger); /* Accepts NULL. */
DEFINE_SCOPED(merger)

/*
 * Takes time in proportion to @part, which may be rescaled and is not needed afterwards. Threads
 * and processors are left out, since their numbers mean nothing across runs.
 */
int merger__add(struct merger *merger, struct profile *part, struct error *err);
/* Completes the sum's coverage, after the last part. */
void merger__finish(struct merger *merger);

/*
 * Whether it is a sum of recordings from before sums kept their number of runs, so that the cost of
 * a run is not known. Nothing else knows what its events excluded and yet has no threads.
 */
static inline bool profile__is_uncounted_sum(const struct profile *profile)
{
	return profile->is_named && !profile->coverage.nr_summed &&
	       (profile->lacks & (NEED_THREAD | LACKS_EXCLUSIONS)) == NEED_THREAD;
}
