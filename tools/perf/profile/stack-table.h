/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Call stacks, packed one after another. A stack takes a word for its length, and then 16 bits for
 * each frame if all of them fit in that, and otherwise 32.
 */
#pragma once

#include "lib/hashmap.h"

typedef uint16_t __attribute__((may_alias)) narrow_frame;

/* The nearest caller first. A caller's frame is at its call, not at the return address. */
struct stack {
	const void *frames; /* Read them with stack__at(). */
	uint32_t len;
	bool is_narrow; /* If false, @frames is a plain array of uint32_t. */
};

static ALWAYS_INLINE uint32_t stack__at(struct stack stack, size_t i)
{
	return stack.is_narrow ? ((const narrow_frame *)stack.frames)[i] :
				 ((const uint32_t *)stack.frames)[i];
}

/* A stack's id is where its frames start, and 0 is the empty stack. All zeros is an empty table. */
struct stack_table {
	uint32_t *items;
	size_t len, capacity;
};

/* The result lasts until the table grows. */
static ALWAYS_INLINE struct stack stack_table__get(const struct stack_table *table, uint32_t id)
{
	if (!id)
		return (struct stack){ "", 0, false };
	return (struct stack){ table->items + id, table->items[id - 1] / 2,
			       table->items[id - 1] % 2 };
}

static ALWAYS_INLINE void stack_table__prefetch(const struct stack_table *table, uint32_t id)
{
	if (id)
		__builtin_prefetch(table->items + id - 1);
}

/* Adds a stack, whether or not the table has it already, and returns its id. */
uint32_t stack_table__add(struct stack_table *table, const uint32_t *frames, size_t len);
/* The same for a stack of another table. */
uint32_t stack_table__add_packed(struct stack_table *table, struct stack stack);
/* Adds all the stacks of @more. Their ids grow by the length that @table had. */
void stack_table__append(struct stack_table *table, const struct stack_table *more);

/* The next three take stacks of a table, where equal stacks have equal words. */
static ALWAYS_INLINE size_t stack__nr_words(struct stack stack)
{
	return stack.is_narrow ? (stack.len + 1) / 2 : stack.len;
}

static inline uint32_t stack__hash(struct stack stack)
{
	const uint32_t *words = stack.frames;
	uint64_t hash = stack.len;

	for (size_t i = 0; i < stack__nr_words(stack); i++)
		hash = (hash ^ hash >> 32 ^ words[i]) * GOLDEN_RATIO;
	return hash >> 32;
}

static inline bool stack__equals(struct stack a, struct stack b)
{
	return a.len == b.len && a.is_narrow == b.is_narrow &&
	       (!a.len || !memcmp(a.frames, b.frames, stack__nr_words(a) * sizeof(uint32_t)));
}

/* Finds the stacks that were added through it, while a table is built. All zeros is empty. */
struct stack_index {
	struct hash_index ids;
	size_t count;
};

/* Like stack_table__add(), but an equal stack that @index knows is used again. */
uint32_t stack_index__add(struct stack_index *index, struct stack_table *table,
			  const uint32_t *frames, size_t len);
void stack_index__exit(struct stack_index *index);
