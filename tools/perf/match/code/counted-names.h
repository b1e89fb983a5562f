/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Compilers number lambdas and closures, and OCaml stamps every function, in the order of the
 * source. Functions whose names differ only in such counters are called siblings.
 */
#pragma once

#include "symbol/rules.h"

/* Both are NULL for a name without a counter. */
struct counted_name {
	char *full; /* Readable, and without a clone's suffix: main::{lambda(int)#2}::operator() */
	char *stem; /* What siblings share: main::{lambda(int)#}::operator() */
};

struct counted_name counted_name__parse(struct rules *rules, const char *raw);
void counted_name__exit(struct counted_name *name);

/* Whether the name is one that its author chose, with OCaml's stamp: camlApp.tokenize_270. */
bool is_stamped_name(const char *raw);
