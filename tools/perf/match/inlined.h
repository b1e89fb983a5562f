/* SPDX-License-Identifier: GPL-2.0 */
/* Which functions a build has inlined. */
#pragma once

#include "match/names.h"

/* Gives the functions that others were inlined into their frames. */
void names__add_hosts(struct names *names);
/* Fills `inlined` of each profile and labels those functions. No symbol may be added afterwards. */
void names__mark_inlined(struct names *names);
/*
 * For profiles without source locations: adds to @inlined the texts of those @symbols of the first
 * profile that profile @input has inlined in hot code. It opens the debug information of their
 * dsos, if their builds differ.
 */
void names__probe_inlined(const struct names *names, size_t input, const uint32_t *symbols,
			  size_t count, struct strlist *inlined);
