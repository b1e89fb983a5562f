// SPDX-License-Identifier: GPL-2.0
#include "formats/json/v8-inlining.h"

/* How many calls may lie between a function and the one that it was inlined into. */
enum { MAX_CALL_DISTANCE = 4 };

#define ANY_NAME UINT32_MAX

struct v8_definition {
	struct v8_definition_key {
		uint32_t script, name;
	} key;
	struct json_frame frame;
	bool has_namesake;
};

void v8_file__locate_inlined(struct v8_file *file)
{
	HASHMAP(struct v8_definition) known = { 0 };

	vector__for_each(&file->nodes, node) {
		struct v8_definition_key key = { node->script, node->frame.name };

		if (!node->script || !node->frame.file || !node->frame.line)
			continue;

		struct v8_definition *function = hashmap__findnew(&known, &key);

		function->has_namesake |=
			function->frame.line &&
			memcmp(&function->frame, &node->frame, sizeof(node->frame)) != 0;
		function->frame = node->frame;
		key.name = ANY_NAME;
		hashmap__findnew(&known, &key)->frame = node->frame;
	}
	vector__for_each(&file->nodes, node) {
		struct v8_definition_key key = { node->script, node->frame.name };

		if (!node->frame.file || node->frame.line)
			continue;

		const struct v8_definition *function = hashmap__find(&known, &key), *script;

		key.name = ANY_NAME;
		script = hashmap__find(&known, &key);
		if (function && !function->has_namesake)
			node->frame = function->frame;
		else if (script)
			node->frame.file = script->frame.file;
	}
	hashmap__exit(&known);
}

/* Whether @line, which is in @callee, cannot be one of @caller's own. */
static bool is_foreign_line(const struct json_frame *caller, const struct json_frame *callee,
			    uint32_t line)
{
	return line < caller->line ||
	       (caller->file == callee->file && caller->line < callee->line && callee->line < line);
}

static void v8_inlining__add(struct v8_inlining *inlining, const struct v8_file *file,
			     uint32_t index, const struct v8_ticks *ticks)
{
	const struct v8_node *nodes = file->nodes.items, *callee = &nodes[index];
	uint32_t caller = callee->parent;

	for (int i = 0; i < MAX_CALL_DISTANCE && caller != NO_NODE; i++) {
		struct v8_inlinee_key key = { nodes[caller].frame, ticks->line };

		caller = nodes[caller].parent;
		if (!key.caller.line || !is_foreign_line(&key.caller, &callee->frame, key.line))
			continue;

		struct v8_inlinee *inlinee = hashmap__findnew(&inlining->inlinees, &key);

		if (ticks->count > inlinee->count) {
			inlinee->node = index;
			inlinee->count = ticks->count;
		}
	}
}

void v8_inlining__init(struct v8_inlining *inlining, const struct v8_file *file)
{
	for (uint32_t i = 0; i < file->nodes.len; i++) {
		const struct v8_node *node = &file->nodes.items[i];

		for (uint32_t j = 0; node->frame.line && j < node->nr_ticks; j++) {
			const struct v8_ticks *ticks = &file->ticks.items[node->first_ticks + j];

			if (ticks->count && ticks->line >= node->frame.line)
				v8_inlining__add(inlining, file, i, ticks);
		}
	}
}

uint32_t v8_inlining__callee(const struct v8_inlining *inlining, const struct v8_node *node,
			     uint32_t line)
{
	struct v8_inlinee_key key = { node->frame, line };
	const struct v8_inlinee *inlinee = hashmap__find(&inlining->inlinees, &key);

	return inlinee ? inlinee->node : NO_NODE;
}

void v8_inlining__exit(struct v8_inlining *inlining)
{
	hashmap__exit(&inlining->inlinees);
}
