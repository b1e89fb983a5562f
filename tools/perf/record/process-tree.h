/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stops and continues the descendants of a keeper, whatever their process group or session. A
 * parent is stopped before its children and continued after them. So it never finds one of them
 * stopped, even if it waits with WUNTRACED.
 */
#pragma once

#include <sys/types.h>

#include "lib/error.h"
#include "record/steering.h"

struct tree_process {
	pid_t pid;
	bool was_signalled; /* Else it had ended, or the command itself had stopped it. */
};

/* All zeros is one that runs. */
struct process_tree {
	VECTOR(struct tree_process) stopped; /* Parents first. */
	struct steering steering; /* Has their busy threads. */
};

/* Returns once all have stopped, but for our child @except and its descendants. */
int process_tree__stop(struct process_tree *tree, pid_t except, struct error *err);
void process_tree__continue(struct process_tree *tree);
/* Continues what is stopped. */
void process_tree__exit(struct process_tree *tree);
