/* SPDX-License-Identifier: GPL-2.0 */
/* What the program and the Perl plugin agree on. */
#pragma once

#include "lib/strlist.h"
#include "script/sink.h"

/* Passes every sample of the input to @sink. */
struct script_source {
	int (*feed)(void *context, const struct script_sink *sink, struct error *err);
	void *context;
};

struct script_job {
	const char *path;
	const struct strlist *arguments;
	const char *home; /* The folder that holds scripts/perl/. */
	struct script_source source;
};

/* Returns the script's exit status, or fills @err and returns a negative errno. Call it once. */
typedef int script_engine_fn(const struct script_job *job, struct error *err);

#define SCRIPTS_FOLDER "scripts/perl"

/* Whether a tracepoint's handler is a sub of this name, and not one of Perl's or of a module's. */
static inline bool is_handler_name(const char *system, const char *event)
{
	return !system[strspn(system, "abcdefghijklmnopqrstuvwxyz0123456789_-")] && *system &&
	       strcmp(system, "main") && !strpbrk(event, ":'");
}
