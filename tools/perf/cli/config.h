/* SPDX-License-Identifier: GPL-2.0 */
/* perf's configuration files, as far as they give defaults to our options. */
#pragma once

#include "lib/options.h"

/*
 * Reads $PERF_CONFIG, or else /etc/perfconfig and ~/.perfconfig, and sets in @target each option
 * that has a setting there. @target borrows strings from @values. Call it before any
 * thread starts: buildid.dir goes to the environment.
 */
int perf_config__apply(const struct options *options, void *target, struct strlist *values,
		       struct error *err);
