/* SPDX-License-Identifier: GPL-2.0 */
/* What compilers, linkers and JITs add to a name, and may change from one build to the next. */
#pragma once

#include <regex.h>
#include <stdint.h>

#include "lib/alloc.h"
#include "lib/strlist.h"

/* Why two things that are spelled differently are taken for one. Sets of them are bit masks. */
enum reason {
	BY_RENAME,
	BY_CLONE,
	BY_HASH,
	BY_TIER,
	BY_VERSION,
	BY_SYMBOLS,
	BY_PROCESS,
	BY_ORDER,
	BY_NAME,
	BY_LOCATION,
	BY_THREAD,
	BY_PROCESSOR,
	BY_CODE,
	NR_REASONS
};

/* The words for each of a set, for the caller to free. */
struct strlist reasons__words(unsigned int reasons);

/* What the rules of a release or a variant cut is kept unless the inputs differ in it. */
enum rule_subject { OF_FUNCTION, OF_VARIANT, OF_FILE, OF_RELEASE };

/* What a JavaScript function without a name is called. */
#define ANONYMOUS_NAME "(anonymous)"

/* A name with the rules applied. */
struct stem {
	char *text;
	char *mark; /* What was cut that tells namesakes in one program apart, or NULL. */
	char *file; /* The source file that the name gave, or NULL. */
	char *class; /* What the JVM's names give instead, or NULL. */
	uint32_t line; /* In either of them, or 0. */
	uint32_t column; /* If this is not 0, line and column are where the function starts. */
	bool is_part; /* A copy or a piece of the function that it is named after. */
	unsigned int reasons;
};

void stem__exit(struct stem *stem);

/* Compiles each rule when it is first needed. All zeros is ready for use. */
struct rules {
	regex_t **compiled;
};

struct stem rules__apply(struct rules *rules, enum rule_subject subject, const char *name);
void rules__exit(struct rules *rules);
