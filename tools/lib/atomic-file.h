/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A file that appears whole or not at all. It has no name while it is written, so nothing is left
 * of it however the program ends. On a file system that cannot do that, signals wait for it.
 */
#pragma once

#include <signal.h>
#include <stdio.h>

#include "lib/macros.h"

struct draft {
	FILE *stream;
	char *target;
	char *name; /* Where it stands before it is renamed to the target. */
	bool is_named;
	sigset_t signals; /* The mask from before it was named. */
};

enum draft_kind { DRAFT_NEW, DRAFT_REPLACING };

/*
 * These return -1 and set errno if they fail; EEXIST if a new file's @target is taken. A
 * replacement inherits the permissions of the old file and, as far as we may, its owner.
 */
int draft__open(struct draft *draft, const char *target, enum draft_kind kind);
/* Puts it in place if every write succeeded. This or draft__abandon() is due after an open. */
int draft__commit(struct draft *draft);
void draft__abandon(struct draft *draft);
