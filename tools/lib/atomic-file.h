/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A file that appears whole or not at all. It has no name while it is written, so nothing is left
 * of it however the program ends. On a file system that cannot do that, signals are blocked
 * until the file is committed or abandoned.
 */
#pragma once

#include <signal.h>
#include <stdio.h>
#include <sys/types.h>

#include "lib/macros.h"

struct atomic_file {
	FILE *stream;
	char *target;
	char *name; /* Where it stands before it is renamed to the target. */
	mode_t mode;
	bool is_named;
	sigset_t signals; /* The mask from before it was named. */
};

enum atomic_file_kind { ATOMIC_FILE_NEW, ATOMIC_FILE_REPLACING };

/*
 * These return -1 and set errno if they fail; EEXIST if a new file's @target is taken. A
 * replacement inherits the permissions of the old file and, as far as we may, its owner.
 */
int atomic_file__open(struct atomic_file *file, const char *target, enum atomic_file_kind kind);
/* Gives the file its name if every write succeeded. Every open file is committed or abandoned. */
int atomic_file__commit(struct atomic_file *file);
void atomic_file__abandon(struct atomic_file *file);

/* $TMPDIR, or else /tmp. */
const char *temporary_folder(void);
/* A private file in that folder, which is gone once it is closed. -1 and errno on failure. */
int open_temporary_file(void);
