/* SPDX-License-Identifier: GPL-2.0 */
/* An address space over time: what was mapped where, and from when on. */
#pragma once

#include "lib/arena.h"
#include "lib/vector.h"

/* The same object, mapped in the same way, for all these addresses and times. */
struct mapping {
	uint64_t start, end; /* The end is not part of it. */
	uint64_t from, until; /* Nor is `until`. */
	uint64_t bias; /* An address less this is an offset into the object. */
	uint32_t object; /* 0 where nothing is mapped. */
	bool is_jit_memory; /* For space__map(): the space's JIT code shows in it. */
};

static inline bool mapping__covers(const struct mapping *mapping, uint64_t address, uint64_t time)
{
	return address - mapping->start < mapping->end - mapping->start &&
	       time - mapping->from < mapping->until - mapping->from;
}

/* All zeros is an empty space with no parent. */
struct space {
	struct overlay {
		VECTOR(struct segment) segments; /* By address; they do not overlap. */
		struct overlay *below; /* Older mappings, which show through. */
	} top;
	/* It shows through all the overlays, as it was at the fork. */
	const struct space *parent;
	uint64_t fork_time;
	/* The functions in its jitdumps, or NULL. They stay when their memory is mapped again. */
	struct space *jit_code;
};

/* Makes a new space a copy of @parent as it is at @time. */
void space__inherit(struct space *space, const struct space *parent, uint64_t time);
/* Lays @mapping over what is there, from its `from` on. The history is kept in @arena. */
void space__map(struct space *space, const struct mapping *mapping, struct arena *arena);
/* The same for a function that a JIT compiler has put in its memory. */
void space__map_jit_code(struct space *space, const struct mapping *mapping, struct arena *arena);
/* The result covers @address and @time, and holds until the next space__map(). */
struct mapping space__find(const struct space *space, uint64_t address, uint64_t time);
void space__exit(struct space *space); /* Before that arena goes. */
