// SPDX-License-Identifier: GPL-2.0
#include "match/namesakes.h"

#include <inttypes.h>

/* Neighbours in a sorted array of namesakes. */
struct namesake_range {
	struct namesake *begin, *end;
};

#define namesake_range__for_each(span, item) \
	for (struct namesake *item = (span).begin; item < (span).end; item++)

/* Visits the runs of @whole in which @field stays the same. */
#define namesake_range__for_each_run(whole, field, run)                                  \
	for (struct namesake_range run = { (whole).begin, (whole).begin }; ({            \
		     run.begin = run.end;                                                \
		     while (run.end < (whole).end && run.end->field == run.begin->field) \
			     run.end++;                                                  \
		     run.begin < run.end;                                                \
	     });)

static void namesake_range__sort(struct namesake_range span,
				 int (*cmp)(const void *, const void *, void *),
				 struct pool *strings)
{
	qsort_r(span.begin, span.end - span.begin, sizeof(*span.begin), cmp, strings);
}

static int namesake__cmp_raw(const void *left, const void *right, void *strings)
{
	const struct namesake *a = left, *b = right;

	if (a->family != b->family)
		return compare(a->family, b->family);
	if (a->file != b->file)
		return compare(a->file, b->file);
	if (a->raw != b->raw)
		return compare(a->raw, b->raw);
	if (a->input != b->input)
		return compare(a->input, b->input);
	if (a->binary != b->binary)
		return compare(a->binary, b->binary);
	return compare(a->start, b->start);
}

static int namesake__cmp_input(const void *left, const void *right, void *strings)
{
	const struct namesake *a = left, *b = right;

	if (a->input != b->input)
		return compare(a->input, b->input);
	if (a->file != b->file)
		return compare(a->file, b->file);
	return compare(a->is_part, b->is_part);
}

static int namesake__cmp_file(const void *left, const void *right, void *strings)
{
	const struct namesake *a = left, *b = right;

	if (a->file != b->file)
		return compare(a->file, b->file);
	if (a->version != b->version)
		return compare(a->version, b->version);
	return strverscmp(pool__string(strings, a->mark), pool__string(strings, b->mark));
}

static int namesake__cmp_column(const void *left, const void *right, void *strings)
{
	const struct namesake *a = left, *b = right;

	return compare(a->column, b->column) ?: namesake__cmp_file(a, b, strings);
}

/* Functions that differ in nothing but their address, as the kernel's do, are marked with it. */
static void mark_twins(struct namesake_range same_raw, struct pool *strings)
{
	bool any = false;

	for (const struct namesake *next = same_raw.begin + 1; next < same_raw.end; next++)
		any |= next->is_fixed && next[-1].is_fixed && next->input == next[-1].input &&
		       next->binary == next[-1].binary;
	namesake_range__for_each(same_raw, twin)
		if (any && twin->is_fixed)
			twin->mark = pool__printf(strings, "0x%016" PRIx64, twin->start);
}

/* Whether some input shows that a file has a function of its own by this name, beside another. */
static void spread_rivalry(struct namesake_range same_file)
{
	bool known = false;

	namesake_range__for_each(same_file, member)
		known |= member->has_rival && !member->is_part;
	namesake_range__for_each(same_file, member)
		member->has_rival =
			known || (member->has_rival && member->is_part && !member->file);
}

/*
 * The clones of a global function are local, so they name a file and it does not. After LTO it
 * may be the other way round.
 */
static void adopt_parts(struct namesake_range same_input)
{
	const struct namesake *first = NULL;
	size_t nr_origins = 0;

	namesake_range__for_each(same_input, member)
		if (!member->is_part && !nr_origins++)
			first = member;
	if (!first)
		return;
	namesake_range__for_each_run(same_input, file, same_file) {
		bool has_origin = !same_file.begin->is_part;

		namesake_range__for_each(same_file, part) {
			if (!part->is_part ||
			    (!has_origin && part->file && (first->file || part->has_rival)))
				continue;
			if (nr_origins == 1 && !part->mark)
				part->mark = first->mark;
			if (!has_origin && (nr_origins == 1 || part->file))
				part->file = first->file;
		}
	}
}

/* Whether each input has one function of the name, and nothing suggests that they differ. */
static bool is_one_function(struct namesake_range family)
{
	const struct namesake *first = family.begin;
	bool moved = false, rivalled = false;

	namesake_range__for_each(family, member)
		first = member->line ? member : first;
	namesake_range__for_each_run(family, input, same_input) {
		namesake_range__for_each(same_input, member) {
			if (member->file != same_input.begin->file ||
			    member->mark != same_input.begin->mark ||
			    (member->line && member->mark != first->mark))
				return false;
			/* Folded stacks give a JavaScript function a file only if it needs one. */
			moved |= member->file != first->file && (member->file || !first->line);
			rivalled |= member->has_rival;
		}
	}
	return !(moved && rivalled);
}

/* Lines and counters keep their order when they change. Hashes do not. */
static bool has_ordered_mark(const struct namesake *member, const struct pool *strings)
{
	const char *mark = pool__string(strings, member->mark);

	return !strstr(mark, ".llvm.") && !strstr(mark, ".__uniq.");
}

/* How many functions of one file each version has, or 0 if they cannot be paired by their order. */
static size_t common_count(struct namesake_range same_file, const struct pool *strings)
{
	size_t common = 0;

	namesake_range__for_each_run(same_file, version, same_version) {
		size_t count = 0;

		namesake_range__for_each_run(same_version, mark, same_mark)
			if (count++ && !has_ordered_mark(same_mark.begin, strings))
				return 0;
		if (common && count != common)
			return 0;
		common = count;
	}
	return common;
}

/* A text that must be equal on both sides goes without a script's folder, which may differ. */
static uint32_t describe(const struct namesake *member, bool with_mark, bool with_folder,
			 struct pool *strings)
{
	const char *file = pool__string(strings, member->file);
	const char *mark = with_mark ? pool__string(strings, member->mark) : "";

	mark += strspn(mark, " .");
	/* A script's position starts with the file. */
	if (!with_folder && member->column)
		mark = basename(mark);
	if (strstr(mark, file))
		file = "";
	return pool__printf(strings, "%s%s%s", file, *file && *mark ? " " : "", mark);
}

/* Within a file, functions pair by their order if every version has as many, or else by mark. */
static void place_in_order(struct namesake_range same_file, bool with_mark, struct pool *strings)
{
	size_t count = common_count(same_file, strings);
	VECTOR(uint32_t) places = { 0 };

	namesake_range__for_each_run(same_file, version, same_version) {
		size_t rank = 0;

		namesake_range__for_each_run(same_version, mark, same_mark) {
			if (!count || rank == places.len) {
				rank = places.len;
				vector__push(&places,
					     describe(same_mark.begin, with_mark, count, strings));
			}
			namesake_range__for_each(same_mark, member)
				member->place = places.items[rank];
			rank++;
		}
	}
	vector__exit(&places);
}

uint32_t namesake__position(const struct namesake *member, struct pool *strings)
{
	return pool__printf(strings, "%s%s", pool__string(strings, member->file),
			    pool__string(strings, member->mark));
}

/* The marks of functions with a line are aligned already. */
static void place_by_mark(struct namesake_range same_file, struct pool *strings)
{
	bool differ = false;

	namesake_range__for_each(same_file, member)
		differ |= member->mark != same_file.begin->mark;
	namesake_range__for_each(same_file, member)
		member->place = differ ? namesake__position(member, strings) : member->file;
}

static void place_in_file(struct namesake_range same_file, struct pool *strings)
{
	size_t count = common_count(same_file, strings);
	bool is_aligned = false;

	namesake_range__for_each(same_file, member)
		is_aligned |= member->line != 0;
	if (is_aligned) {
		place_by_mark(same_file, strings);
		return;
	}
	if (count) {
		place_in_order(same_file, count > 1 || !same_file.begin->file, strings);
		return;
	}
	namesake_range__sort(same_file, namesake__cmp_column, strings);
	namesake_range__for_each_run(same_file, column, same_column)
		place_in_order(same_column, true, strings);
}

static void place_family(struct namesake_range family, struct pool *strings)
{
	namesake_range__for_each_run(family, file, same_file) {
		spread_rivalry(same_file);
		namesake_range__for_each_run(same_file, raw, same_raw)
			mark_twins(same_raw, strings);
	}
	namesake_range__sort(family, namesake__cmp_input, strings);
	namesake_range__for_each_run(family, input, same_input)
		adopt_parts(same_input);
	if (is_one_function(family))
		return;
	namesake_range__sort(family, namesake__cmp_file, strings);
	namesake_range__for_each_run(family, file, same_file)
		place_in_file(same_file, strings);
}

void namesakes__place(struct namesake *all, size_t count, struct pool *strings)
{
	struct namesake_range whole;

	if (!count)
		return;
	whole = (struct namesake_range){ all, all + count };
	namesake_range__sort(whole, namesake__cmp_raw, strings);
	namesake_range__for_each_run(whole, family, family)
		place_family(family, strings);
}
