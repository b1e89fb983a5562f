// SPDX-License-Identifier: GPL-2.0
#include "annotate/strays.h"

/* An inlined function that is defined in the file of the annotated one. */
struct inlined_extent {
	uint32_t key; /* Its first line. */
	uint32_t last;
};

struct stray_finder {
	struct body *body;
	size_t first;
	const struct inline_location *home; /* Any of the annotated function's own. */
	HASHMAP(struct inlined_extent) extents;
};

static const struct inline_location *instruction__innermost(const struct instruction *instruction)
{
	return &instruction->locations[instruction->nr_locations - 1];
}

static bool stray_finder__is_inlined(const struct stray_finder *finder,
				     const struct instruction *instruction)
{
	const struct inline_location *location = instruction__innermost(instruction);
	uint32_t home = finder->home->first_line;

	/* Strays go the other way too: no function above the annotated one reaches into it. */
	return instruction->nr_locations > 1 && location->file == finder->home->file &&
	       location->first_line && (location->first_line > home || location->line < home);
}

/* The first line of the inlined function whose text holds @line, or 0. */
static uint32_t stray_finder__owner(const struct stray_finder *finder, uint32_t line)
{
	uint32_t owner = 0;

	vector__for_each(&finder->extents, extent) {
		/* A lambda starts on a line of the function around it. */
		bool may_be_lambda = extent->key >= finder->home->first_line;

		if (line >= extent->key + may_be_lambda && line <= extent->last)
			owner = max(owner, extent->key);
	}
	return owner;
}

static const struct instruction *stray_finder__nearest(const struct stray_finder *finder,
						       size_t index, uint32_t owner)
{
	const struct instruction *all = finder->body->instructions.items;
	size_t end = finder->body->instructions.len;

	for (size_t distance = 1; distance < end - finder->first; distance++) {
		size_t around[] = { index - distance, index + distance };

		for (size_t i = 0; i < ARRAY_SIZE(around); i++)
			if (around[i] >= finder->first && around[i] < end &&
			    stray_finder__is_inlined(finder, &all[around[i]]) &&
			    instruction__innermost(&all[around[i]])->first_line == owner)
				return &all[around[i]];
	}
	return NULL;
}

static void stray_finder__check(struct stray_finder *finder, size_t index)
{
	struct instruction *stray = &finder->body->instructions.items[index];
	uint32_t line = stray->locations->line;

	if (stray->nr_locations > 1 || stray->locations->file != finder->home->file)
		return;

	uint32_t owner = stray_finder__owner(finder, line);
	const struct instruction *kin = owner ? stray_finder__nearest(finder, index, owner) : NULL;

	if (!kin)
		return;

	size_t size = kin->nr_locations * sizeof(*kin->locations);
	struct inline_location *locations =
		memcpy(arena__alloc(&finder->body->arena, size), kin->locations, size);

	locations[kin->nr_locations - 1].line = line;
	stray->locations = locations;
	stray->nr_locations = kin->nr_locations;
}

void body__return_strays(struct body *body, size_t first)
{
	const struct instruction *all = body->instructions.items;
	struct stray_finder finder = { body, .first = first };

	for (size_t i = first; i < body->instructions.len && !finder.home; i++)
		if (all[i].locations->first_line)
			finder.home = all[i].locations;
	if (!finder.home)
		return;
	for (size_t i = first; i < body->instructions.len; i++) {
		const struct inline_location *location = instruction__innermost(&all[i]);
		struct inlined_extent *extent;

		if (!stray_finder__is_inlined(&finder, &all[i]))
			continue;
		extent = hashmap__findnew(&finder.extents, &location->first_line);
		extent->last = max(extent->last, location->line);
	}
	for (size_t i = first; i < body->instructions.len; i++)
		stray_finder__check(&finder, i);
	hashmap__exit(&finder.extents);
}
