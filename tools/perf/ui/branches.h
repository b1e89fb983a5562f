/* SPDX-License-Identifier: GPL-2.0 */
/* The lines that draw a call tree in text. */
#pragma once

#include "compare/call-tree.h"

/*
 * What stands before the name of @node, in UTF-8, for the caller to free. An only child stands
 * right below its parent, so that a tree grows wider only where it forks.
 */
char *call_node__branches(const struct call_node *node);
