/* SPDX-License-Identifier: GPL-2.0 */
/* A list of names and globs, while they are tried on names. */
#pragma once

#include "lib/pool.h"
#include "lib/strlist.h"

struct pattern_matcher {
	const struct pool *patterns;
	VECTOR(struct glob {
		uint32_t pattern;
		char *text;
	}) globs;
	bool *matched; /* By pattern. */
	VECTOR(const char *) names; /* The caller may list these, for a warning to suggest. */
	bool widened; /* A glob matched something other than itself. */
};

/* @matcher is all zeros. Borrows @patterns. */
void pattern_matcher__init(struct pattern_matcher *matcher, const struct pool *patterns);
void pattern_matcher__exit(struct pattern_matcher *matcher);

bool pattern_matcher__try(struct pattern_matcher *matcher, const char *text);
/* The same without the globs. */
bool pattern_matcher__try_exact(struct pattern_matcher *matcher, const char *text);
/* Warns of the patterns that have matched no @key. @advice is how to get a table: "run with". */
void pattern_matcher__warn(const struct pattern_matcher *matcher, const char *key,
			   const char *advice, struct strlist *warnings);
