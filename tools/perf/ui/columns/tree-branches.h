/* SPDX-License-Identifier: GPL-2.0 */
/* The lines that draw a call tree in text. */
#pragma once

#include "calltree/call-tree.h"

/* The path to the latest node, so that a walk costs no more than its text. All zeros has none. */
struct tree_branches {
	VECTOR(struct tree_branch {
		const struct call_node *node;
		size_t end; /* Of the text that its children start with. */
	}) path;
	VECTOR(char) text;
};

/*
 * What stands before the name of @node, in UTF-8, until the next call. An only child stands right
 * below its parent, so that a tree grows wider only where it forks. After a tree was deleted, the
 * next node must be the child of a root.
 */
const char *tree_branches__of(struct tree_branches *branches, const struct call_node *node);
void tree_branches__exit(struct tree_branches *branches);
