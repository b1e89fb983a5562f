/* SPDX-License-Identifier: GPL-2.0 */
/* From profiles to what every front end shows. A report is a result with one side. */
#pragma once

#include "compare/gate.h"
#include "compare/opts.h"
#include "hist/hists.h"
#include "profile/load.h"

struct row_side {
	const struct hist_entry *entry; /* NULL if this side has no such samples. */
	double value; /* The method's, against the baseline. NAN if there is none. */
	struct change
		*changes; /* If it was judged: that of its self cost, then the inclusive one. */
	uint32_t rank; /* From 1, by period; equal periods share one. Only with --displacement. */
};

struct row {
	const struct hist_key *key;
	struct program_block *block; /* Only with -c cycles. */
	bool inclusive; /* Which of its two costs is compared. */
	struct row_side sides[];
};

/* One event. */
struct table {
	const char *name, *unit; /* As the baseline has them. */
	bool dummy;
	struct hists *hists; /* By side. Without runs where a side lacks the event. */
	VECTOR(struct row *) rows; /* In no order until a front end sorts them. */
	struct block_sums *blocks; /* Only with -c cycles. */
	struct streams *streams; /* Only with --stream. */
	struct contrast *contrasts; /* By side, if the rows are judged. */
	struct strlist notes, footer; /* For the # lines above and below it. */
};

/* If not, only shares can be compared. False too for a side that lacks the event. */
static inline bool table__has_same_unit(const struct table *table, size_t side)
{
	return table->hists[side].runs.len && !strcmp(table->hists[side].unit, table->unit);
}

struct result_input {
	const struct profile *profile;
	unsigned int side;
	struct hists **hists; /* By event of the profile: where it was summed, or NULL. */
};

/* A name that was given to several spellings. */
struct pair {
	const struct name *name;
	struct strlist *sides; /* The spellings of each. */
};

struct result {
	const struct compare_opts *opts;
	struct sort_order sort; /* Resolved. */
	struct compute compute;
	bool has_stacks; /* Some input has. */
	bool has_children; /* The entries have inclusive costs. */
	bool inclusive; /* The rows are compared by those. */
	size_t nr_sides;
	VECTOR(struct result_input) inputs;
	struct names *names;
	VECTOR(struct pair) pairs;
	struct filter filter;
	VECTOR(struct table) tables; /* In the baseline's order. */
	struct gate gate;
	struct strlist warnings; /* Those of the profiles too. The command prints them. */
	size_t nr_lasting_warnings; /* The first ones, from before anything was summed. */
	struct arena arena;
};

/* Makes profiles that were loaded apart fit for one result: the same scales, the same symbols. */
void profiles__reconcile(const struct profiles *profiles, const struct compare_opts *opts);
/*
 * @sides has a side for each profile: from 0 for the baseline, rising without gaps. NULL gives each
 * its own. Borrows @profiles and @opts, and leaves them fit for another result, such as a zoomed
 * one. If no event pairs, fills @err and returns NULL.
 */
struct result *result__new(const struct profiles *profiles, const unsigned int *sides,
			   const struct compare_opts *opts, struct error *err);
/*
 * Deletes @old, and returns the result that its options give now. It saves naming all again, so
 * they must not have changed in their keys, names, events or needs.
 */
struct result *result__renew(struct result *old);
void result__delete(struct result *result); /* Accepts NULL. */
DEFINE_SCOPED(result)

/* Gives every row the values of this method. */
void result__compute(struct result *result, const struct compute *compute);

/* Switches all rows between self and inclusive cost. Only if it `has_children`. */
void result__set_inclusive(struct result *result, bool inclusive);
/* Gives one row the values of the result's method. */
void result__compute_row(const struct result *result, const struct table *table, struct row *row);

static inline struct cost row__cost_of(const struct row *row, size_t side, bool inclusive)
{
	const struct hist_entry *entry = row->sides[side].entry;

	if (!entry)
		return (struct cost){ 0 };
	return inclusive ? entry->children : entry->cost;
}

/* The cost that is compared. */
static inline struct cost row__cost(const struct row *row, size_t side)
{
	return row__cost_of(row, side, row->inclusive);
}

/* Either cost in one of the side's runs. Only for a row of @table. */
struct cost table__run_cost(const struct table *table, const struct row *row, size_t side,
			    size_t run, bool inclusive);

/* NULL for the baseline, and unless the rows are judged. */
static inline const struct change *row__change_of(const struct row *row, size_t side,
						  bool inclusive)
{
	return row->sides[side].changes ? &row->sides[side].changes[inclusive] : NULL;
}

static inline const struct change *row__change(const struct row *row, size_t side)
{
	return row__change_of(row, side, row->inclusive);
}

/* Whether the baseline and another side have it. */
bool row__is_paired(const struct row *row, size_t nr_sides);
/* The places that a row fell in rank since the baseline. NAN unless it is on both sides. */
double row__displacement(const struct row *row, size_t side);

/* Under --inline: whether @side has samples of the row's function inside another function. */
bool result__is_inlined(const struct result *result, const struct row *row, size_t side);

/* Whether some samples may count in no row. */
bool result__is_filtered(const struct result *result);
/* For a walk of sorted rows, which lie all over memory: fetches what those after @index need. */
void result__prefetch_rows(const struct result *result, const struct table *table, size_t index);

/* What 100% is. */
const struct cost *result__total(const struct result *result, const struct table *table,
				 size_t side);
struct share result__share(const struct result *result, const struct table *table,
			   const struct row *row, size_t side);
/* Whether its share is at least @percent on some side. */
bool result__reaches(const struct result *result, const struct table *table, const struct row *row,
		     double percent);
/* Returns false if there is nothing to compare: neither has the row, or @side lacks the event. */
bool result__operands(const struct result *result, const struct table *table, const struct row *row,
		      size_t side, struct operands *operands);
/* The same for its self cost, whichever cost is compared. */
bool result__self_operands(const struct result *result, const struct table *table,
			   const struct row *row, size_t side, struct operands *operands);
/* The total of @side over the baseline's. NAN if there is none. */
double result__total_ratio(const struct result *result, const struct table *table, size_t side);
