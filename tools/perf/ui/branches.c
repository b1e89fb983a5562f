// SPDX-License-Identifier: GPL-2.0
#include "ui/branches.h"

/* Whether it has a branch of its own. */
static bool call_node__is_indented(const struct call_node *node)
{
	return node->depth == 1 || node->next || node->parent->first_child != node;
}

char *call_node__branches(const struct call_node *node)
{
	VECTOR(const char *) pieces = { 0 };
	VECTOR(char) text = { 0 };

	for (const struct call_node *above = node; above->parent; above = above->parent) {
		if (!call_node__is_indented(above))
			continue;
		if (above == node)
			vector__push(&pieces, above->next ? "├─ " : "└─ ");
		else
			vector__push(&pieces, above->next ? "│  " : "   ");
	}
	for (size_t i = pieces.len; i--;)
		vector__append(&text, pieces.items[i], strlen(pieces.items[i]));
	vector__push(&text, '\0');
	vector__exit(&pieces);
	return text.items;
}
