/* SPDX-License-Identifier: GPL-2.0 */
/* /tmp/perf-PID.map, where a JIT compiler lists its code as START SIZE NAME. */
#pragma once

#include "lib/arena.h"
#include "lib/lines.h"
#include "symbol/symtab.h"

/* All zeros is an empty one. */
struct jit_map {
	struct symtab symtab;
	struct arena names;
};

int jit_map__load(struct jit_map *map, struct lines *lines, struct error *err);
void jit_map__exit(struct jit_map *map);
