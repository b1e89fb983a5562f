/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "script/feed-opts.h"

/* Passes the input's samples to the sink, in the order of time if they have one. */
int script__feed(const struct feed_opts *opts, struct error *err);
