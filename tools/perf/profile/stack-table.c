// SPDX-License-Identifier: GPL-2.0
#include "profile/stack-table.h"

/* Makes room for @stack, writes its length, and returns its id. */
static ALWAYS_INLINE uint32_t stack_table__extend(struct stack_table *table, struct stack stack)
{
	size_t id = table->len + 1, nr_words = stack__nr_words(stack);

	if (id + nr_words > UINT32_MAX)
		out_of_memory();
	vector__reserve(table, 1 + nr_words);
	table->items[table->len] = stack.len * 2 + stack.is_narrow;
	table->len = id + nr_words;
	return id;
}

uint32_t stack_table__add_packed(struct stack_table *table, struct stack stack)
{
	if (!stack.len)
		return 0;

	uint32_t id = stack_table__extend(table, stack);

	memcpy(table->items + id, stack.frames, stack__nr_words(stack) * sizeof(*table->items));
	return id;
}

uint32_t stack_table__add(struct stack_table *table, const uint32_t *frames, size_t len)
{
	if (!len)
		return 0;

	uint32_t id = stack_table__extend(table, (struct stack){ .len = len, .is_narrow = true });
	narrow_frame *narrow = (narrow_frame *)(table->items + id);
	uint32_t bits = 0;

	*vector__last(table) = 0; /* An odd number of frames leaves half of it over. */
	for (size_t i = 0; i < len; i++) {
		narrow[i] = frames[i];
		bits |= frames[i];
	}
	if (bits <= UINT16_MAX)
		return id;
	table->len = id - 1;
	return stack_table__add_packed(table, (struct stack){ frames, len, false });
}

void stack_table__append(struct stack_table *table, const struct stack_table *more)
{
	if (table->len + more->len > UINT32_MAX)
		out_of_memory();
	vector__append(table, more->items, more->len);
}

uint32_t stack_index__add(struct stack_index *index, struct stack_table *table,
			  const uint32_t *frames, size_t len)
{
	if (!len)
		return 0;

	size_t old_len = table->len;
	uint32_t id = stack_table__add(table, frames, len);
	struct stack stack = stack_table__get(table, id);
	uint32_t hash = stack__hash(stack);

	hash_index__for_each_match(&index->ids, hash, slot) {
		if (stack__equals(stack, stack_table__get(table, slot->number))) {
			table->len = old_len;
			return slot->number;
		}
	}
	hash_index__insert(&index->ids, (struct hash_slot){ hash, id }, index->count++);
	return id;
}

void stack_index__exit(struct stack_index *index)
{
	free(index->ids.slots);
}
