/* SPDX-License-Identifier: GPL-2.0 */
/* What inputs of every format are held to. Documentation/limits.adoc states them. */
#pragma once

#include <stdint.h>

enum {
	MAX_EVENTS = 16384,
	/* A perf.data record is at most 64 KiB long, so it cannot break these three. */
	MAX_STACK_DEPTH = 65536,
	MAX_INLINE_DEPTH = 1024,
	MAX_NAME_SIZE = 1 << 20,
	MAX_COMPARED_INPUTS = 1024,
	/* For what is copied or held whole: pprof's tables, gzipped text, and a pipe. */
	MAX_PROFILE_SIZE = 1 << 30,
};

/* The sum of an event's periods. pprof's values are signed. */
#define MAX_TOTAL INT64_MAX
