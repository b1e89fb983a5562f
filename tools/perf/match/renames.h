/* SPDX-License-Identifier: GPL-2.0 */
/* --rename: what the author renamed, which no rule can know. */
#pragma once

#include "lib/error.h"
#include "lib/pool.h"
#include "lib/strlist.h"

/* All zeros is empty. */
struct renames {
	struct pool old_names;
	VECTOR(char *) new_names; /* By the id of the old name, less one. */
	struct strlist files; /* That renames were read from. */
	struct strlist typed; /* Each argument of renames__parse(). */
};

/* Adds OLD=NEW, or file://PATH with one of those a line. */
int renames__parse(struct renames *renames, const char *text, struct error *err);
void renames__exit(struct renames *renames);

#define FILE_PREFIX "file://"
