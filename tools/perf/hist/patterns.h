/* SPDX-License-Identifier: GPL-2.0 */
/* A list of names and globs, while they are tried on names. */
#pragma once

#include "lib/pool.h"
#include "lib/strlist.h"

struct matcher {
	const struct pool *patterns;
	VECTOR(struct glob {
		uint32_t pattern;
		char *text;
	}) globs;
	bool *matched; /* By pattern. */
	bool widened; /* A glob matched something other than itself. */
};

/* @matcher is all zeros. Borrows @patterns. */
void matcher__init(struct matcher *matcher, const struct pool *patterns);
void matcher__exit(struct matcher *matcher);

bool matcher__try(struct matcher *matcher, const char *text);
/* The same without the globs. */
bool matcher__try_exact(struct matcher *matcher, const char *text);
/* Warns of the patterns that have matched no @key. @advice is how to get a table: "run with". */
void matcher__warn(const struct matcher *matcher, const char *key, const char *advice,
		   struct strlist *warnings);
