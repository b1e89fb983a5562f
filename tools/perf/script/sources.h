/* SPDX-License-Identifier: GPL-2.0 */
/* The two kinds of input that script__feed() chooses between. */
#pragma once

#include "script/feed-opts.h"

int script__from_recording(const struct feed_opts *opts, struct load_job *job, struct error *err);
int script__from_profile(const struct feed_opts *opts, const struct profile *profile,
			 struct error *err);
