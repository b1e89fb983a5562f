/* SPDX-License-Identifier: GPL-2.0 */
/* What depends on a sample's whole stack: --focus, --ignore and its parent. */
#pragma once

#include "lib/error.h"
#include "match/names.h"

enum stack_pattern { PATTERN_FOCUS, PATTERN_IGNORE, PATTERN_PARENT, NR_STACK_PATTERNS };

/* All zeros keeps every stack whole. */
struct stack_opts {
	struct strlist patterns[NR_STACK_PATTERNS]; /* Any of a kind may match. */
	bool exclude_other; /* -x: drop the samples without a parent. */
	unsigned int max_stack; /* Frames to keep, from the sample's own outward. 0 for all. */
};

/* Takes a POSIX extended regular expression. */
int stack_opts__add_pattern(struct stack_opts *opts, enum stack_pattern kind, const char *regex,
			    struct error *err);
bool stack_opts__drop_samples(const struct stack_opts *opts);
/* Adds a line for each way in which samples are dropped. */
void stack_opts__describe(const struct stack_opts *opts, struct strlist *notes);
void stack_opts__exit(struct stack_opts *opts);

/* The verdicts of the patterns on a set of names. */
struct stack_filter {
	const struct stack_opts *opts;
	uint8_t *matches; /* By name id, a bit for each kind of pattern. NULL if none is in use. */
	uint8_t required; /* The bits that a stack must collect. */
	uint32_t other; /* The name that stands for no parent. */
};

/* Borrows @opts. May add a name. Warns of the patterns that match nothing. */
void stack_filter__init(struct stack_filter *filter, const struct stack_opts *opts,
			bool wants_parent, struct names *names, struct strlist *warnings);
void stack_filter__exit(struct stack_filter *filter);

/* Only if it has `matches`. Also gives the name of the innermost frame that is a parent. */
bool stack_filter__admits(const struct stack_filter *filter, const struct profile_names *names,
			  uint32_t frame, struct stack callers, uint32_t *parent);
