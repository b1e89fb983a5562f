// SPDX-License-Identifier: GPL-2.0
#include "ui/columns/tree-branches.h"

/* The node's own branch, or with @below, the vertical line that continues under it. */
static const char *call_node__branch(const struct call_node *node, bool below)
{
	if (node->next)
		return below ? "│  " : "├─ ";
	if (node->depth == 1 || node->parent->first_child != node)
		return below ? "   " : "└─ ";
	return "";
}

static void tree_branches__append(struct tree_branches *branches, const char *text)
{
	vector__append(&branches->text, text, strlen(text));
}

/* Makes the path end in @last. A node's place on it is its depth, less one. */
static void tree_branches__go_to(struct tree_branches *branches, const struct call_node *last)
{
	const struct call_node *known = last;
	struct tree_branch *path;

	vector__reserve(&branches->path, last->depth - min(last->depth, branches->path.len));
	path = branches->path.items;
	for (; known->depth; known = known->parent) {
		if (known->depth <= branches->path.len && path[known->depth - 1].node == known)
			break;
		path[known->depth - 1].node = known;
	}
	branches->path.len = last->depth;
	branches->text.len = known->depth ? path[known->depth - 1].end : 0;
	for (size_t i = known->depth; i < last->depth; i++) {
		tree_branches__append(branches, call_node__branch(path[i].node, true));
		path[i].end = branches->text.len;
	}
}

const char *tree_branches__of(struct tree_branches *branches, const struct call_node *node)
{
	tree_branches__go_to(branches, node->parent);
	tree_branches__append(branches, call_node__branch(node, false));
	vector__push(&branches->text, '\0');
	return branches->text.items;
}

void tree_branches__exit(struct tree_branches *branches)
{
	vector__exit(&branches->path);
	vector__exit(&branches->text);
}
