/* SPDX-License-Identifier: GPL-2.0 */
/* Standing in for perf. */
#pragma once

#include "lib/error.h"
#include "lib/vector.h"

/* Borrowed arguments. A NULL follows the last, as in main()'s. */
struct arguments {
	char **items;
	size_t len, capacity;
};

/*
 * perf takes some options before the command's name. This makes "diff --no-pager FILE" of
 * "perf --no-pager diff FILE", and drops the options that concern only perf's insides.
 */
struct arguments arguments__from_command(int argc, char **argv);
void arguments__exit(struct arguments *arguments);

/* Becomes the first perf on PATH that is not a perfdelta. Returns only if it cannot. */
int shim__exec_perf(char **argv, struct error *err);
