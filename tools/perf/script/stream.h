/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "profile/load.h"
#include "script/sink.h"

/* Passes the samples of @input to @sink, in the order of time. Adds to @warnings. */
int script__stream(const struct load_input *input, const struct load_opts *opts,
		   const struct script_sink *sink, struct strlist *warnings, struct error *err);
