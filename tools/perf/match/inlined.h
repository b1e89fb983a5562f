/* SPDX-License-Identifier: GPL-2.0 */
/* Which functions a build has inlined. */
#pragma once

#include "match/names.h"

/* Gives the functions that others were inlined into their frames. */
void names__add_hosts(struct names *names);
/* Fills `inlined` of each profile and labels those functions. No symbol may be added afterwards. */
void names__mark_inlined(struct names *names);

/* A function that has a copy of another in its hot code. Both are name ids. */
struct inlined_copy {
	struct inlined_copy_key {
		uint32_t symbol, host;
	} key;
};

struct inlined_copies {
	HASHMAP(struct inlined_copy) all;
};

/*
 * For profiles without source locations: adds to @copies where profile @input has inlined those
 * @symbols that profile @apart has samples in. It opens the debug information of their dsos, if
 * their builds differ.
 */
void names__probe_inlined(const struct names *names, size_t apart, size_t input,
			  const uint32_t *symbols, size_t count, struct inlined_copies *copies);

/* With --inline: the function of the binary that holds most of the sampled code of @symbol. */
uint32_t names__main_host(const struct names *names, uint32_t symbol);
/* A function with samples that has the one called @name inlined, or NULL. Opens debug files. */
const struct name *names__probe_host(const struct names *names, const char *name);
