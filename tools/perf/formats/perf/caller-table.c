// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/caller-table.h"

enum { FIRST_SLOTS = 1024 };

struct known_caller {
	uint64_t offset;
	uint32_t tag; /* Made of its object, level and is_return. 0 in a free slot. */
	uint32_t frame;
};

static ALWAYS_INLINE struct known_caller *caller_table__home(const struct caller_table *table,
							     uint64_t offset, uint32_t object)
{
	return &table->slots[(offset + ((uint64_t)object << 24)) * GOLDEN_RATIO >> 32 &
			     (table->nr_slots - 1)];
}

/* The slot that has this caller, or else the free one where it belongs. */
static ALWAYS_INLINE struct known_caller *caller_table__slot(const struct caller_table *table,
							     uint64_t offset, uint32_t tag)
{
	struct known_caller *slot = caller_table__home(table, offset, tag / 4 - 1);

	while (unlikely(slot->offset != offset || slot->tag != tag) && slot->tag)
		slot = slot + 1 < table->slots + table->nr_slots ? slot + 1 : table->slots;
	return slot;
}

static void caller_table__grow(struct caller_table *table)
{
	AUTO_FREE struct known_caller *old = table->slots;
	size_t nr_old = table->nr_slots;

	table->nr_slots = 2 * nr_old ?: FIRST_SLOTS;
	table->slots = xcalloc_table(table->nr_slots, sizeof(*table->slots));
	for (size_t i = 0; old && i < nr_old; i++)
		if (old[i].tag)
			*caller_table__slot(table, old[i].offset, old[i].tag) = old[i];
}

static void caller_table__add(struct caller_table *table, struct known_caller caller)
{
	if (++table->count > table->nr_slots / 2)
		caller_table__grow(table);
	*caller_table__slot(table, caller.offset, caller.tag) = caller;
}

static ALWAYS_INLINE bool caller_table__find(struct caller_table *table,
					     const struct mapped_address *caller,
					     struct profile *profile, uint32_t *frame)
{
	uint32_t tag = (caller->object + 1) * 4 + (caller->level == 'k') * 2 + caller->is_return;
	/* Without frame pointers a chain holds any number at all. They make one frame. */
	uint64_t offset = caller->object ? caller->offset : 0;
	const struct known_caller *slot = caller_table__slot(table, offset, tag);

	*frame = slot->frame;
	if (likely(slot->tag) || !profile)
		return slot->tag;

	struct frame_key key = { caller->object ? offset - caller->is_return : 0, caller->object,
				 caller->level };

	*frame = hashmap__id(&profile->frames, &key);
	caller_table__add(table, (struct known_caller){ offset, tag, *frame });
	return true;
}

bool caller_table__look_up(struct caller_table *table, const struct resolved_sample *resolved,
			   struct profile *profile)
{
	const struct mapped_address *callers = resolved->callers;
	size_t len = resolved->nr_callers;

	if (unlikely(!table->slots))
		caller_table__grow(table);
	table->frames.len = 0;
	vector__reserve(&table->frames, len + 1);

	uint32_t *frames = table->frames.items;

	for (size_t i = 0; i < len; i++)
		__builtin_prefetch(caller_table__home(table, callers[i].offset, callers[i].object));
	for (size_t i = 0; i < len; i++)
		if (!caller_table__find(table, &callers[i], profile, &frames[i]))
			return false;
	if (resolved->is_truncated) {
		if (!table->cut_frame && !profile)
			return false;
		table->cut_frame =
			table->cut_frame ?: hashmap__id(&profile->frames, &CUT_FRAME) + 1;
		frames[len++] = table->cut_frame - 1;
	}
	table->frames.len = len;
	return true;
}

struct stack_digest caller_table__pack(struct caller_table *table)
{
	uint32_t id = stack_table__add(&table->packed, table->frames.items, table->frames.len);

	return (struct stack_digest){ id, stack__hash(stack_table__get(&table->packed, id)) };
}

void caller_table__exit(struct caller_table *table)
{
	free(table->slots);
	vector__exit(&table->frames);
	vector__exit(&table->packed);
}
