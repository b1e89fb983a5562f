/* SPDX-License-Identifier: GPL-2.0 */
/* What a builtin is, and how it comes by its options. */
#pragma once

#include "lib/options.h"

struct invocation;

struct command {
	const char *name, *summary;
	struct options options;
	/* Returns the exit status, or fills @err and returns a negative errno. */
	int (*run)(struct invocation *invocation, struct error *err);
};

struct commands {
	const struct command *const *items;
	size_t len;
};

/* Fills @target from perf's configuration and then from the command line. Pass a failure on. */
int invocation__parse(struct invocation *invocation, void *target, struct strlist *operands,
		      struct error *err);

/* @argv starts with the command's name. Prints help or an error, and returns the exit status. */
int command__main(const struct command *command, int argc, char **argv);
