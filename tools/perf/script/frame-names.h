/* SPDX-License-Identifier: GPL-2.0 */
/* Names frames as they come, each distinct one once. */
#pragma once

#include "profile/object-namer.h"
#include "samples/stream.h"
#include "script/sink.h"

struct frame_names {
	const struct sample_stream *stream;
	unsigned int needs; /* NEED_SYMBOL and NEED_LINE count. */
	HASHMAP(struct known_frame) known;
	VECTOR(struct object_namer *) namers; /* By object. */
	struct pool symbols;
	struct source_chain chain;
	struct arena arena;
	struct arena unmapped; /* Such addresses hardly recur, so they are not kept. */
};

/* A frame where nothing is mapped lasts until frame_names__forget_unmapped(). */
const struct named_frame *frame_names__find(struct frame_names *names,
					    const struct mapped_address *code);
void frame_names__find_stack(struct frame_names *names, const struct mapped_address *stack,
			     size_t depth, struct stack_entry *frames);
void frame_names__forget_unmapped(struct frame_names *names);
/* Warns of each object that lacked names or lines, with the reason. */
void frame_names__warn(const struct frame_names *names, struct strlist *warnings);
void frame_names__exit(struct frame_names *names);

/* Keeps the readable name in @names, and borrows the rest. */
void named_frame__set_symbol(struct named_frame *frame, const struct symbol *symbol,
			     struct pool *names);
