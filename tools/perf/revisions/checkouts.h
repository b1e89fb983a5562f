/* SPDX-License-Identifier: GPL-2.0 */
/* Revisions of the user's project, each checked out and built once, in a folder of its own. */
#pragma once

#include "revisions/git.h"

struct checkouts_opts {
	const char *command;
	const char *keep; /* A folder to leave the builds in, or NULL. */
	bool show_output;
	void (*announce)(const char *what); /* May be NULL. */
};

/* What checkouts__get() fails with if the revision itself is at fault. */
#define BUILD_FAILED (-ENOEXEC)

/* All zeros may be given to checkouts__exit(). */
struct checkouts {
	struct checkouts_opts opts;
	struct repository repository;
	char *root; /* It has a folder for each revision. */
	int janitor[2]; /* Pipes to and from the process that removes it. */
	VECTOR(struct built_revision {
		struct commit commit;
		char *folder; /* The user's own subfolder, in that checkout. */
		char *failure; /* NULL if it was built. */
	}) all;
};

int checkouts__open(struct checkouts *checkouts, const struct checkouts_opts *opts,
		    struct error *err);
void checkouts__exit(struct checkouts *checkouts);
/* Sets @folder to where commands of that revision are run. It lasts as long as @checkouts. */
int checkouts__get(struct checkouts *checkouts, const struct commit *commit, const char **folder,
		   struct error *err);
