/* SPDX-License-Identifier: GPL-2.0 */
/* Questions to the system's git about the user's repository. None of them changes it. */
#pragma once

#include "lib/error.h"
#include "lib/strlist.h"
#include "lib/vector.h"

enum { HASH_SIZE = 65, SHORT_HASH = 12 };

struct commit {
	char hash[HASH_SIZE]; /* Empty for the work tree as it is. */
};

struct commits {
	struct commit *items;
	size_t len, capacity;
};

struct repository {
	char *top; /* The top of its work tree. */
	char *prefix; /* From there to the user's folder, such as "src/". */
};

/* That of the current folder. Call repository__exit() even after a failure. */
int repository__open(struct repository *repository, struct error *err);
void repository__exit(struct repository *repository);

/* Takes OLD..NEW, OLD...NEW or OLD, as git does. OLD alone is paired with the work tree. */
int repository__parse_range(const struct repository *repository, const char *range,
			    struct commit ends[2], struct error *err);
/* Lists @good and then the first parents that lead from it to @bad, the oldest first. */
int repository__list_history(const struct repository *repository, const struct commit *good,
			     const struct commit *bad, struct commits *history, struct error *err);
/* The tips of the branches that @merge brought in. None if it is no merge. */
struct commits repository__merged_tips(const struct repository *repository,
				       const struct commit *merge);
int repository__merge_base(const struct repository *repository, const struct commit *a,
			   const struct commit *b, struct commit *base, struct error *err);
/* The first line of its message, which is untrusted text. The caller frees it. */
char *repository__subject(const struct repository *repository, const struct commit *commit);

/* As one word of a shell command. The caller frees it. */
char *shell_quote(const char *text);
