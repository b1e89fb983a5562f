/* SPDX-License-Identifier: GPL-2.0 */
/* Names addresses as they come, each distinct one once. */
#pragma once

#include "formats/perf/stacks.h"
#include "machine/objects.h"
#include "script/sink.h"
#include "symbol/dwarf/source.h"

struct places {
	const struct objects *objects;
	const struct build_ids *build_ids;
	const struct binary_finder *finder;
	unsigned int needs; /* NEED_SYMBOL and NEED_LINE count. */
	HASHMAP(struct known_place) known;
	VECTOR(struct opened_object *) opened; /* By object. */
	struct pool symbols;
	struct source_chain chain;
	struct arena arena;
	struct arena unmapped; /* Such addresses hardly recur, so they are not kept. */
};

/* A place where nothing is mapped lasts until places__forget_unmapped(). */
const struct script_place *places__find(struct places *places, const struct code_address *code);
void places__find_frames(struct places *places, const struct code_address *stack, size_t depth,
			 struct script_frame *frames);
void places__forget_unmapped(struct places *places);
/* Says of each object that lacked names or lines why. */
void places__warn(const struct places *places, const char *path, struct strlist *warnings);
void places__exit(struct places *places);

/* Keeps the readable name in @names, and borrows the rest. */
void script_place__set_symbol(struct script_place *place, const struct symbol *symbol,
			      struct pool *names);
