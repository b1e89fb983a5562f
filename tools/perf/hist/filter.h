/* SPDX-License-Identifier: GPL-2.0 */
/* -d, -C and -S: samples that fail these get no row, but still count in the total. */
#pragma once

#include "hist/sort.h"
#include "hist/stack-filter.h"

/* Lets only one name of its kind pass, as a browser's zoom does. It is no pattern. */
struct zoom {
	enum name_kind kind;
	char *text;
};

/* All zeros lets everything pass. */
struct filter_opts {
	struct pool patterns[NR_NAME_KINDS];
	struct strlist files; /* The files that patterns were read from. */
	struct stack_opts stacks;
	bool hide_unresolved; /* -U: only code that has a name passes. */
	const struct zoom *zooms; /* Borrowed. The names of their kinds must have been asked for. */
	size_t nr_zooms;
};

/*
 * Adds a comma list of names, globs and file://PATH (a name or glob a line). @kind is NAME_DSO,
 * NAME_COMM or NAME_SYMBOL. A comma within <> or () is part of a name.
 */
int filter_opts__parse(struct filter_opts *opts, enum name_kind kind, const char *list,
		       struct error *err);
unsigned int filter_opts__needs(const struct filter_opts *opts);
void filter_opts__exit(struct filter_opts *opts);

/* The verdicts of the patterns on a set of names. */
struct filter {
	VECTOR(const struct sort_key *) keys; /* Those that have patterns or a zoom. */
	bool *admitted; /* By name id. */
	const char *single[NR_NAME_KINDS]; /* The name, if the user gave just one. */
	struct stack_filter stacks;
};

/* Borrows @opts. Adds a warning for the patterns that match nothing. */
void filter__init(struct filter *filter, const struct filter_opts *opts,
		  const struct sort_order *order, struct names *names, struct strlist *warnings);
void filter__exit(struct filter *filter);

/* Tries the keys that depend on the frame, or else those that do not. */
static inline bool filter__admits_part(const struct filter *filter, bool of_frame,
				       const struct profile_names *names,
				       const struct sample_key *sample)
{
	vector__for_each(&filter->keys, key)
		if (sort_key__is_of_frame(*key) == of_frame &&
		    !filter->admitted[(*key)->id(names, sample)])
			return false;
	return true;
}

static inline bool filter__admits(const struct filter *filter, const struct profile_names *names,
				  const struct sample_key *sample)
{
	return filter__admits_part(filter, false, names, sample) &&
	       filter__admits_part(filter, true, names, sample);
}
