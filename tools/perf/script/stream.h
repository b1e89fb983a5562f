/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "script/stream-opts.h"

/* Passes the input's samples to the sink, in the order of time if they have one. */
int script__stream(const struct stream_opts *opts, struct error *err);
