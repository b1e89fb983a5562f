/* SPDX-License-Identifier: GPL-2.0 */
/* What every front end shows, and what can be asked of it. A report is a result with one side. */
#pragma once

#include "formats/load.h"
#include "hist/hists.h"
#include "match/code/code-change.h"
#include "table/opts.h"

struct row_side {
	const struct hist_entry *entry; /* NULL if this side has no such samples. */
	double value; /* The method's, against the baseline. NAN if there is none. */
	struct change *changes; /* If it was judged: of its self cost, then the inclusive one. */
	uint32_t rank; /* From 1, by period; equal periods share one. Only with --displacement. */
};

/* The costs of one key in one event. */
struct row {
	const struct hist_key *key; /* Stored once: all events and sides share it. */
	struct row *next_event; /* A ring of the rows that have this key, one for each event. */
	struct program_block *block; /* Only with -c cycles. */
	uint32_t position; /* Among its table's rows as they were made, before any was dropped. */
	uint32_t event : 31; /* The index of its table. */
	bool inclusive : 1; /* Which of its two costs is compared. */
	struct row_side sides[];
};

struct rows {
	struct row **items;
	size_t len, capacity;
};

/* One event. */
struct table {
	const char *name, *unit; /* As the baseline has them. */
	bool dummy;
	uint8_t excludes; /* The levels that any of its runs did not sample. */
	bool exclusions_differ; /* Other runs did sample them. */
	struct hists *hists; /* By side. Without runs where a side lacks the event. */
	struct rows rows; /* In no particular order. */
	size_t nr_positions; /* How many rows were made. */
	struct block_sums *blocks; /* Only with -c cycles. */
	struct streams *streams; /* Only with --stream. */
	struct contrast *contrasts; /* By side, if the rows are judged. */
	double *paired; /* By side: the percentage of its cost in rows that paired. NAN if it has
			   none. */
	struct strlist inlined; /* Functions that seem to be gone, but were only inlined. */
	size_t nr_small_rows, nr_unclear_rows; /* Those that were left out of `rows`. */
};

/* If not, only shares can be compared. False too for a side that lacks the event. */
static inline bool table__has_same_unit(const struct table *table, size_t side)
{
	return table->hists[side].runs.len && !strcmp(table->hists[side].unit, table->unit);
}

/* Whether it was counted on every side, and sampled on none. */
static inline bool table__is_exact(const struct table *table, size_t nr_sides)
{
	for (size_t side = 0; side < nr_sides; side++)
		if (table->hists[side].runs.len && !table->hists[side].exact)
			return false;
	return true;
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

/* See table/calls.h. */
struct call_count {
	struct call_count_key {
		uint32_t symbol, dso, side;
	} key;
	double nr_calls; /* In a run. */
};

struct result {
	const struct compare_opts *opts;
	struct sort_order sort; /* Resolved. */
	struct compute compute;
	bool has_stacks; /* Some input has. */
	bool inclusive; /* Inclusive costs were summed too, and rows are compared by them. */
	size_t nr_sides;
	VECTOR(struct result_input) inputs;
	struct names *names;
	VECTOR(struct pair) pairs;
	struct filter filter;
	VECTOR(struct table) tables; /* In the baseline's order. */
	HASHMAP(struct call_count) calls; /* Empty unless every input counts them. */
	struct findings *findings; /* NULL unless the method is -c change. */
	struct gate *gate; /* NULL without --fail-above. */
	struct strlist warnings; /* Those of the profiles too. The command prints them. */
	size_t nr_lasting_warnings; /* The first ones, from before anything was summed. */
	struct arena arena;
};

/* Gives every row the values of this method. */
void result__compute(struct result *result, const struct compute *compute);

/* Gives one row the values of the result's method. */
void result__compute_row(const struct result *result, const struct table *table, struct row *row);

/* Whether any of its keys is @text. */
bool row__has_name(const struct row *row, const struct result *result, const char *text);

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

/*
 * Whether the row's function has the baseline's machine code on @side, and calls the same names.
 * This may read binaries, so ask only about rows that are shown, and from one thread at a time.
 */
enum code_change result__code_change(const struct result *result, const struct row *row,
				     size_t side);

/* Makes one of the @warnings that several of its inputs share. */
void result__fold_warnings(const struct result *result, struct strlist *warnings);

/* Whether some samples may count in no row. */
bool result__is_filtered(const struct result *result);
/* For a walk of sorted rows, which lie all over memory: fetches what those after @index need. */
void result__prefetch_rows(const struct result *result, const struct rows *sorted, size_t index);

/* What --work gives an input, or 1. */
double result__work(const struct result *result, size_t input);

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
