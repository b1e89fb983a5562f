/* SPDX-License-Identifier: GPL-2.0 */
/* Folded stacks as a profile. */
#pragma once

#include "formats/job.h"

/* @window is seekable. Under load_opts.both_sides, a file with two counts also gives job->baseline.
 */
int profile__from_folded(struct profile *profile, struct window *window, struct load_job *job,
			 struct error *err);
