// SPDX-License-Identifier: GPL-2.0
#include "machine/space.h"

#include "machine/history.h"

/*
 * A mapping moves the segments above it and adds a layer to each that it covers. Where that would
 * be more than these, it goes on a fresh overlay, or the work would grow with the square.
 */
enum { MAX_SEGMENTS_MOVED = 4096, MAX_SEGMENTS_COVERED = 64 };

/* One mapping in the history of a segment. The halves of a segment share it. */
struct layer {
	struct era era;
	uint64_t bias;
	uint32_t object;
	bool is_jit_memory;
};

/* A run of addresses with one history. */
struct segment {
	uint64_t start, end;
	const struct layer *top;
};

void space__inherit(struct space *space, const struct space *parent, uint64_t time)
{
	/* A parent that has mapped nothing yet need not lengthen the search. */
	bool transparent = !parent->top.segments.len;

	space->parent = transparent ? parent->parent : parent;
	space->fork_time = transparent ? parent->fork_time : time;
}

/* Returns the index of the first segment at or above @address, cutting one there if need be. */
static size_t overlay__cut(struct overlay *overlay, uint64_t address)
{
	size_t next = vector__count_up_to(&overlay->segments, start, address);
	struct segment *segment = next ? &overlay->segments.items[next - 1] : NULL;

	if (!segment || segment->end <= address)
		return next;
	if (segment->start == address)
		return next - 1;

	struct segment upper = { .start = address, .end = segment->end, .top = segment->top };

	segment->end = address;
	vector__insert(&overlay->segments, next, upper);
	return next;
}

static void segment__cover(struct segment *segment, const struct mapping *mapping,
			   struct arena *arena)
{
	const struct layer *top = segment->top;

	/* JIT compilers announce the same memory over and over. */
	if (top && top->object == mapping->object && top->bias == mapping->bias &&
	    top->era.from <= mapping->from)
		return;

	struct layer *layer = arena__alloc(arena, sizeof(*layer));

	*layer = (struct layer){ era__after((const struct era *)top, mapping->from), mapping->bias,
				 mapping->object, mapping->is_jit_memory };
	segment->top = layer;
}

static bool overlay__has_room(const struct overlay *overlay, const struct mapping *mapping)
{
	size_t first = vector__count_up_to(&overlay->segments, start, mapping->start);
	size_t last = vector__count_up_to(&overlay->segments, start, mapping->end);

	return last - first <= MAX_SEGMENTS_COVERED &&
	       overlay->segments.len - first <= MAX_SEGMENTS_MOVED;
}

void space__map(struct space *space, const struct mapping *mapping, struct arena *arena)
{
	struct overlay *overlay = &space->top;

	if (mapping->start >= mapping->end)
		return;
	if (!overlay__has_room(overlay, mapping))
		*overlay =
			(struct overlay){ .below = arena__copy(arena, overlay, sizeof(*overlay)) };
	overlay__cut(overlay, mapping->end);

	size_t i = overlay__cut(overlay, mapping->start);

	for (uint64_t at = mapping->start; at < mapping->end;
	     at = overlay->segments.items[i++].end) {
		uint64_t next =
			i < overlay->segments.len ? overlay->segments.items[i].start : UINT64_MAX;

		if (next > at)
			vector__insert(&overlay->segments, i,
				       { .start = at, .end = min(next, mapping->end) });
		segment__cover(&overlay->segments.items[i], mapping, arena);
	}
}

void space__map_jit_code(struct space *space, const struct mapping *mapping, struct arena *arena)
{
	if (!space->jit_code)
		space->jit_code = arena__alloc(arena, sizeof(*space->jit_code));
	space__map(space->jit_code, mapping, arena);
}

/* The history of @address, or NULL. Narrows @found to the addresses that share it. */
static const struct layer *overlay__history(const struct overlay *overlay, uint64_t address,
					    struct mapping *found)
{
	const struct segment *segments = overlay->segments.items;
	size_t next = vector__count_up_to(&overlay->segments, start, address);

	if (next && address < segments[next - 1].end) {
		found->start = max(found->start, segments[next - 1].start);
		found->end = min(found->end, segments[next - 1].end);
		return segments[next - 1].top;
	}
	if (next)
		found->start = max(found->start, segments[next - 1].end);
	if (next < overlay->segments.len)
		found->end = min(found->end, segments[next].start);
	return NULL;
}

/* What the space itself had at @time, or NULL. Narrows @found to where and when that holds. */
static const struct layer *space__layer(const struct space *space, uint64_t address, uint64_t time,
					struct mapping *found)
{
	const struct layer *layer = NULL;

	for (const struct overlay *overlay = &space->top; overlay && !layer;
	     overlay = overlay->below)
		layer = era__at((const struct era *)overlay__history(overlay, address, found), time,
				&found->until);
	return layer;
}

/* The same among its mappings, or among its JIT code. */
static const struct layer *space__own_layer(const struct space *space, bool in_jit_code,
					    uint64_t address, uint64_t time, struct mapping *found)
{
	if (!in_jit_code)
		return space__layer(space, address, time, found);
	return space->jit_code ? space__layer(space->jit_code, address, time, found) : NULL;
}

/* The same, with what the space has from its ancestors. */
static const struct layer *space__inherited_layer(const struct space *space, bool in_jit_code,
						  uint64_t address, uint64_t time,
						  struct mapping *found)
{
	const struct layer *layer = space__own_layer(space, in_jit_code, address, time, found);
	uint64_t until = found->until;

	if (layer)
		found->from = max(found->from, layer->era.from);
	for (; !layer && space->parent; space = space->parent)
		layer = space__own_layer(space->parent, in_jit_code, address, space->fork_time,
					 found);
	/* What an ancestor had at the fork does not depend on @time. */
	found->until = until;
	return layer;
}

struct mapping space__find(const struct space *space, uint64_t address, uint64_t time)
{
	struct mapping found = { .end = UINT64_MAX, .until = UINT64_MAX };
	const struct layer *layer = space__inherited_layer(space, false, address, time, &found);

	if (layer && layer->is_jit_memory)
		layer = space__inherited_layer(space, true, address, time, &found) ?: layer;
	if (layer) {
		found.object = layer->object;
		found.bias = layer->bias;
	}
	return found;
}

void space__exit(struct space *space)
{
	if (space->jit_code)
		space__exit(space->jit_code);
	for (const struct overlay *overlay = &space->top; overlay; overlay = overlay->below)
		vector__exit(&overlay->segments);
}
