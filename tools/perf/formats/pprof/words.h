/* SPDX-License-Identifier: GPL-2.0 */
/* What our reader and writer agree on, beyond pprof.proto. */
#pragma once

#include "pprof.pb-c.h"
#include "profile/profile.h"

/* It rises only when an older reader would get a file wrong. */
enum { PPROF_VERSION = 1 };

static const char *const kind_words[] = {
	[OBJECT_UNKNOWN] = "unknown", [OBJECT_FILE] = "file",	    [OBJECT_VDSO] = "vdso",
	[OBJECT_JIT] = "jit",	      [OBJECT_MEMORY] = "memory",   [OBJECT_KERNEL] = "kernel",
	[OBJECT_MODULE] = "module",   [OBJECT_KSYMBOL] = "ksymbol",
};

static const struct {
	unsigned int bit;
	const char *word;
} lack_words[] = {
	{ NEED_DSO, "dso" },	   { NEED_COMM, "comm" },
	{ NEED_THREAD, "thread" }, { NEED_CPU, "cpu" },
	{ NEED_LINE, "line" },	   { NEED_STACK, "stack" },
	{ LACKS_LEVELS, "level" }, { LACKS_EXCLUSIONS, "exclusions" },
};
