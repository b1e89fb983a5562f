/* SPDX-License-Identifier: GPL-2.0 */
/*
 * V8 charges some inlined code to the function that it was inlined into, yet with the lines of its
 * own source. Those lines tell whose it is, if that function was also sampled there as a callee.
 */
#pragma once

#include "formats/json/v8-file.h"

struct v8_inlinee {
	struct v8_inlinee_key {
		struct json_frame caller;
		uint32_t line;
	} key;
	uint32_t node; /* One of the callee's. */
	uint32_t count; /* Its ticks at that line. */
};

struct v8_inlining {
	HASHMAP(struct v8_inlinee) inlinees;
};

/*
 * The V8 of Node 8 gives an inlined function no position, and the URL of its caller. Only its
 * script's id is its own, so this takes the rest from the nodes that were not inlined.
 */
void v8_file__locate_inlined(struct v8_file *file);

void v8_inlining__init(struct v8_inlining *inlining, const struct v8_file *file);
/* A node of the callee that the ticks of @node at @line belong to, or NO_NODE. */
uint32_t v8_inlining__callee(const struct v8_inlining *inlining, const struct v8_node *node,
			     uint32_t line);
void v8_inlining__exit(struct v8_inlining *inlining);
