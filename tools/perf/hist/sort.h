/* SPDX-License-Identifier: GPL-2.0 */
/* Sort keys: what the samples of one row have in common. */
#pragma once

#include "lib/error.h"
#include "match/names.h"

#define MAX_SORT_KEYS 8

struct sort_key {
	const char *name, *header;
	enum name_kind kind;
	unsigned int needs; /* enum profile_need */
	uint32_t (*id)(const struct profile_names *names, const struct sample_key *sample);
	int (*cmp)(const struct name *a, const struct name *b);
	/* If set, a table shows what this writes to @prefix and then what it returns. */
	const char *(*label)(const struct name *name, char *prefix, size_t size);
	size_t field; /* A tracepoint's key has no @id, but this index among the order's fields. */
};

/* Whether it differs between the frames of one sample. */
static inline bool sort_key__is_of_frame(const struct sort_key *key)
{
	return key->needs & NEED_DSO && key->kind != NAME_PARENT;
}

/* Not for the parent, which takes a whole stack to find. */
static inline uint32_t sort_key__id(const struct sort_key *key, const struct profile_names *names,
				    const struct sample_key *sample)
{
	if (key->id)
		return key->id(names, sample);
	return names->fields[sample->labels * names->profile->nr_fields + key->field];
}

const struct sort_key *sort_key__of(enum name_kind kind);

/* All zeros is perf's default: dso,symbol for several sides and comm,dso,symbol for one. */
struct sort_order {
	const struct sort_key *keys[MAX_SORT_KEYS];
	size_t len;
	bool replaces_default; /* Otherwise the keys follow the default ones. */
	struct strlist fields; /* The words that may name tracepoint fields: for load_opts. */
	struct arena arena; /* Their keys. */
};

/* Takes -s's argument, such as comm,sym, or +cpu to add to the default. */
int sort_order__parse(struct sort_order *order, const char *text, struct error *err);
/* Does nothing if @order has @key already, or is full. */
void sort_order__add(struct sort_order *order, const struct sort_key *key);
/* Adds the key that @word names, such as sym, and returns it. NULL if there is no room. */
const struct sort_key *sort_order__add_word(struct sort_order *order, const char *word,
					    struct error *err);
/* The index of @key, or the order's length if it lacks it. */
size_t sort_order__position(const struct sort_order *order, const struct sort_key *key);
void sort_order__exit(struct sort_order *order);
void sort_keys__list(struct strlist *names);
/* Adds the built-in keys to the message about an unknown one. */
void sort_keys__suggest(struct error *err);
/* @order with its default spelled out. It borrows the keys, and needs no exit. */
struct sort_order sort_order__resolve(const struct sort_order *order, size_t nr_sides);
/* The index of the key of @kind, or the order's length if it has none. */
size_t sort_order__column(const struct sort_order *order, enum name_kind kind);

static inline bool sort_order__has(const struct sort_order *order, enum name_kind kind)
{
	return sort_order__column(order, kind) < order->len;
}
