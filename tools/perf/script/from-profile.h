/* SPDX-License-Identifier: GPL-2.0 */
/* A pprof profile or folded stacks, passed on as one sample for each stack. */
#pragma once

#include "script/feed-opts.h"

int script__from_profile(const struct feed_opts *opts, const struct profile *profile,
			 struct error *err);
