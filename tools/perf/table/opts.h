/* SPDX-License-Identifier: GPL-2.0 */
/* What to compare, and how. */
#pragma once

#include "hist/filter.h"
#include "match/events.h"
#include "table/change-opts.h"
#include "table/method.h"
#include "table/tree-opts.h"

/* By default a report has inclusive costs if it has stacks, and a comparison has none. */
enum children { CHILDREN_DEFAULT, CHILDREN_OFF, CHILDREN_ON };

/* All zeros is perf's default. */
struct compare_opts {
	struct sort_order sort; /* -s: sort_order__parse() */
	struct filter_opts filters; /* -d, -C, -S: filter_opts__parse() */
	struct names_opts names;
	struct event_opts events;
	struct compute compute; /* -c */
	struct change_opts change;
	bool has_order; /* Without it, rows are ordered by the side after the baseline. */
	unsigned int order; /* -o */
	bool baseline_only; /* -b */
	bool displacement; /* --displacement */
	unsigned int needs; /* What the front end wants of the profiles, beyond the keys. */
	bool cycles_hist; /* --cycles-hist */
	bool stream; /* --stream: in the place of rows, whatever the method. */
	bool relative; /* --percentage: 100% is what passes the filters. */
	enum children children;
	struct tree_opts trees;
	double percent_limit;
	unsigned int nr_threads; /* 0 for one per processor. */
};

/* Each takes the argument of its option, or the value in ~/.perfconfig. */
int compare_opts__parse_compute(struct compare_opts *opts, const char *text, struct error *err);
int compare_opts__parse_order(struct compare_opts *opts, const char *text, struct error *err);
int compare_opts__parse_percent_limit(struct compare_opts *opts, const char *text,
				      struct error *err);

/* The keys of the rows. It borrows from @opts, and needs no exit. */
struct sort_order compare_opts__sort(const struct compare_opts *opts, size_t nr_sides);
/* Whether the user asked for something that only call stacks can give. */
bool compare_opts__asks_for_stacks(const struct compare_opts *opts, size_t nr_sides);
/* Whether the rows get inclusive costs. */
bool compare_opts__children(const struct compare_opts *opts, size_t nr_sides, bool has_stacks);
/* The side whose column orders the rows. */
size_t compare_opts__order(const struct compare_opts *opts, size_t nr_sides);
/* Makes -c change the method, unless the user chose another. */
void compare_opts__prefer_change(struct compare_opts *opts);
/* Whether the rows are put to the statistical tests. */
bool compare_opts__judges(const struct compare_opts *opts);
/* Refuses what cannot work with so many sides. Call it before the load. */
int compare_opts__check(const struct compare_opts *opts, size_t nr_sides, struct error *err);
/* For load_opts.needs. */
unsigned int compare_opts__needs(const struct compare_opts *opts, size_t nr_sides);
void compare_opts__exit(struct compare_opts *opts);
