/* SPDX-License-Identifier: GPL-2.0 */
/* The options that run, start or list Perl scripts. */
#pragma once

#include "lib/options.h"
#include "script/engine.h"

struct script_args {
	const char *script, *language;
	bool list;
};

extern const struct option_group script_options;

static inline bool script_args__given(const struct script_args *args)
{
	return args->script || args->language || args->list;
}

/* Does what was asked for. Returns the exit status, or fills @err and returns a negative errno. */
int script_args__run(const struct script_args *args, const struct strlist *arguments,
		     struct script_source source, struct error *err);
