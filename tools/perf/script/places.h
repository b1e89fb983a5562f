/* SPDX-License-Identifier: GPL-2.0 */
/* Names addresses as they come, each distinct one once. */
#pragma once

#include "machine/objects.h"
#include "profile/stacks.h"
#include "script/sink.h"

struct places {
	const struct objects *objects;
	const struct build_ids *build_ids;
	const struct binary_finder *finder; /* NULL if no symbol is wanted. */
	HASHMAP(struct known_place) known;
	VECTOR(struct opened_object *) opened; /* By object. */
	struct pool symbols;
	struct arena arena;
	struct arena unmapped; /* Such addresses hardly recur, so they are not kept. */
};

/* A place where nothing is mapped lasts until places__forget_unmapped(). */
const struct script_place *places__find(struct places *places, const struct code_address *code);
void places__forget_unmapped(struct places *places);
/* Says of each object that lacked names why. */
void places__warn(const struct places *places, const char *path, struct strlist *warnings);
void places__exit(struct places *places);
