/* SPDX-License-Identifier: GPL-2.0 */
/* The two kinds of input that script__stream() chooses between. */
#pragma once

#include "script/stream-opts.h"

/* Takes over @window. */
int script__from_recording(const struct stream_opts *opts, struct window *window,
			   struct error *err);
int script__from_profile(const struct stream_opts *opts, const struct profile *profile,
			 struct error *err);
