// SPDX-License-Identifier: GPL-2.0
#include "machine/space.h"

/* One mapping in the history of a segment. Never changed, so the halves of a segment share it. */
struct layer {
	uint64_t from, bias;
	const struct layer *below;
	uint32_t object;
};

/* A run of addresses with one history. */
struct segment {
	uint64_t start, end;
	const struct layer *top;
};

void space__inherit(struct space *space, const struct space *parent, uint64_t time)
{
	/* A parent that has mapped nothing yet need not lengthen the search. */
	bool transparent = !parent->segments.len;

	space->parent = transparent ? parent->parent : parent;
	space->fork_time = transparent ? parent->fork_time : time;
}

/* Returns the index of the first segment at or above @address, cutting one there if need be. */
static size_t space__cut(struct space *space, uint64_t address)
{
	size_t next = vector__count_up_to(&space->segments, start, address);
	struct segment *segment = next ? &space->segments.items[next - 1] : NULL;

	if (!segment || segment->end <= address)
		return next;
	if (segment->start == address)
		return next - 1;

	struct segment upper = { .start = address, .end = segment->end, .top = segment->top };

	segment->end = address;
	vector__insert(&space->segments, next, upper);
	return next;
}

static void segment__cover(struct segment *segment, const struct mapping *mapping,
			   struct arena *arena)
{
	const struct layer *top = segment->top;

	/* JIT compilers announce the same memory over and over. */
	if (top && top->object == mapping->object && top->bias == mapping->bias &&
	    top->from <= mapping->from)
		return;

	struct layer *layer = arena__alloc(arena, sizeof(*layer));

	*layer = (struct layer){ .from = mapping->from,
				 .bias = mapping->bias,
				 .below = top,
				 .object = mapping->object };
	segment->top = layer;
}

void space__map(struct space *space, const struct mapping *mapping, struct arena *arena)
{
	if (mapping->start >= mapping->end)
		return;
	space__cut(space, mapping->end);

	size_t i = space__cut(space, mapping->start);

	for (uint64_t at = mapping->start; at < mapping->end; at = space->segments.items[i++].end) {
		uint64_t next =
			i < space->segments.len ? space->segments.items[i].start : UINT64_MAX;

		if (next > at)
			vector__insert(&space->segments, i,
				       { .start = at, .end = min(next, mapping->end) });
		segment__cover(&space->segments.items[i], mapping, arena);
	}
}

/* The history of @address, or NULL. Narrows @found to the addresses that share it. */
static const struct layer *space__history(const struct space *space, uint64_t address,
					  struct mapping *found)
{
	const struct segment *segments = space->segments.items;
	size_t next = vector__count_up_to(&space->segments, start, address);

	if (next && address < segments[next - 1].end) {
		found->start = max(found->start, segments[next - 1].start);
		found->end = min(found->end, segments[next - 1].end);
		return segments[next - 1].top;
	}
	if (next)
		found->start = max(found->start, segments[next - 1].end);
	if (next < space->segments.len)
		found->end = min(found->end, segments[next].start);
	return NULL;
}

struct mapping space__find(const struct space *space, uint64_t address, uint64_t time)
{
	struct mapping found = { .end = UINT64_MAX, .until = UINT64_MAX };
	const struct layer *layer = space__history(space, address, &found);

	for (; layer && layer->from > time; layer = layer->below)
		found.until = min(found.until, layer->from);
	if (layer)
		found.from = layer->from;

	/* What an ancestor had at the fork does not depend on @time. */
	for (; !layer && space->parent; space = space->parent) {
		layer = space__history(space->parent, address, &found);
		while (layer && layer->from > space->fork_time)
			layer = layer->below;
	}
	if (layer) {
		found.object = layer->object;
		found.bias = layer->bias;
	}
	return found;
}

void space__exit(struct space *space)
{
	vector__exit(&space->segments);
}
