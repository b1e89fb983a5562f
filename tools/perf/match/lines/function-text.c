// SPDX-License-Identifier: GPL-2.0
#include "match/lines/function-text.h"

/* Lines that are further apart are not of one function, whatever a damaged input says. */
enum { MAX_FUNCTION_LINES = 1 << 20 };

/* A line is hot if it has this share of its function's samples. */
static const double HOT_SHARE = 0.1;
/* A line's partner is implausible if its share is smaller by more than this factor. */
static const double MAX_SHARE_RATIO = 10;

void function_text__add_line(struct function_text *function, uint32_t number, uint64_t samples)
{
	if (!function->lines.len || vector__last(&function->lines)->number != number)
		vector__push(&function->lines, { .number = number });
	vector__last(&function->lines)->samples += samples;
}

static int code_line__cmp(const void *left, const void *right, void *unused)
{
	const struct code_line *a = left, *b = right;

	return compare(a->number, b->number);
}

void function_text__merge(struct function_text *function, const struct function_text *other)
{
	typeof(function->lines) all = function->lines;

	vector__append(&all, other->lines.items, other->lines.len);
	vector__sort(&all, code_line__cmp, NULL);
	function->lines = (typeof(all)){ 0 };
	vector__for_each(&all, line)
		function_text__add_line(function, line->number, line->samples);
	vector__exit(&all);
}

/* No compiler gives code to a line that is blank, or past the end of the file. */
static bool function_text__fits(const struct function_text *function)
{
	vector__for_each(&function->lines, line) {
		const char *text = source_text__line(function->text, line->number);

		if (!text || !text[strspn(text, " \t")])
			return false;
	}
	return true;
}

void function_text__locate(struct function_text *function, const struct source_text *file,
			   uint64_t built)
{
	function->first = min(function->first_line ?: UINT32_MAX, function->lines.items[0].number);
	function->last = vector__last(&function->lines)->number;
	function->text = file->problem ? NULL : file;
	if (!function->text)
		return;
	function->is_stale = (!file->is_chosen && built && file->id.modified > built) ||
			     !function_text__fits(function);
	if (function->first_line)
		function->last = source_text__end_of(file, function->first, function->last);
}

bool function_texts__are_of_one_build(const struct function_text *a, const struct function_text *b)
{
	return a->dso->build_id.size && build_id__equal(&a->dso->build_id, &b->dso->build_id);
}

bool function_texts__share_file(const struct function_text *a, const struct function_text *b)
{
	return a->text && b->text && !memcmp(&a->text->id, &b->text->id, sizeof(a->text->id));
}

static size_t function_text__length(const struct function_text *function)
{
	return (size_t)function->last - function->first + 1;
}

static struct text_lines function_text__text(const struct function_text *function)
{
	return (struct text_lines){ function->text->lines.items + function->first - 1,
				    function_text__length(function) };
}

/* @shift leads from a number in @new to that in @old. */
static uint32_t *function_texts__shift(const struct function_text *old,
				       const struct function_text *new, int64_t shift)
{
	size_t length = function_text__length(new);
	uint32_t *partners;

	if (max(length, function_text__length(old)) > MAX_FUNCTION_LINES)
		return NULL;
	partners = xcalloc(length, sizeof(*partners));
	for (size_t i = 0; i < length; i++) {
		int64_t number = new->first + (int64_t)i + shift;

		if (number >= old->first && number <= old->last)
			partners[i] = number;
	}
	return partners;
}

static double function_text__samples(const struct function_text *function)
{
	double sum = 0;

	vector__for_each(&function->lines, line)
		sum += (double)line->samples;
	return sum;
}

static uint32_t function_text__first_hot_line(const struct function_text *function)
{
	double hot = HOT_SHARE * function_text__samples(function);

	vector__for_each(&function->lines, line)
		if ((double)line->samples >= hot)
			return line->number;
	return function->first;
}

/* Whether nearly all samples of @own are at lines that have a plausible partner in @other. */
static bool function_text__is_covered(const struct function_text *own,
				      const struct function_text *other, int64_t shift)
{
	double total = function_text__samples(own), other_total = function_text__samples(other);
	double uncovered = 0;

	vector__for_each(&own->lines, line) {
		int64_t number = line->number + shift;
		size_t count = vector__count_up_to(&other->lines, number, number);
		const struct code_line *partner = count ? &other->lines.items[count - 1] : NULL;

		if (!partner || partner->number != number ||
		    (double)partner->samples * total * MAX_SHARE_RATIO <
			    (double)line->samples * other_total)
			uncovered += (double)line->samples;
	}
	return uncovered <= HOT_SHARE * total;
}

static bool function_texts__have_same_lines(const struct function_text *old,
					    const struct function_text *new, int64_t shift)
{
	if (old->lines.len != new->lines.len)
		return false;
	for (size_t i = 0; i < new->lines.len; i++)
		if (old->lines.items[i].number != new->lines.items[i].number + shift)
			return false;
	return true;
}

static bool function_texts__samples_agree(const struct function_text *old,
					  const struct function_text *new, int64_t shift)
{
	if (function_texts__have_same_lines(old, new, shift))
		return true;
	return function_text__is_covered(new, old, shift) &&
	       function_text__is_covered(old, new, -shift);
}

/* How far the function moved. Where its start is not known, its hot lines have to tell. */
static int64_t function_texts__distance(const struct function_text *old,
					const struct function_text *new)
{
	if (old->first_line && new->first_line)
		return (int64_t)old->first_line - new->first_line;
	if (function_texts__samples_agree(old, new, 0))
		return 0;
	return (int64_t)function_text__first_hot_line(old) - function_text__first_hot_line(new);
}

/* Whether the one file that both builds name can be the source of both. */
static bool function_texts__can_share(const struct function_text *old,
				      const struct function_text *new)
{
	if (function_texts__are_of_one_build(old, new))
		return true;
	if (old->first_line && new->first_line && old->first_line != new->first_line)
		return false;
	if (!old->profile->is_named)
		return true;
	/* A stored profile may be younger than an edit that came after its build. */
	if (old->shape)
		return old->shape == new->shape;
	if (old->dso->build_id.size)
		return function_texts__samples_agree(old, new, 0);

	int64_t distance = function_texts__distance(old, new);

	return !distance || !function_texts__samples_agree(old, new, distance);
}

uint32_t *function_texts__pair_by_text(struct function_text *old, const struct function_text *new)
{
	uint32_t *partners;

	if (!old->text || !new->text || old->is_stale || new->is_stale)
		return NULL;
	if (function_texts__share_file(old, new)) {
		old->is_stale = !function_texts__can_share(old, new);
		return old->is_stale ? NULL : function_texts__shift(old, new, 0);
	}
	partners = text_lines__align(function_text__text(old), function_text__text(new));
	for (size_t i = 0; i < function_text__length(new); i++)
		partners[i] = partners[i] == UNALIGNED ? 0 : old->first + partners[i];
	return partners;
}

uint32_t *function_texts__pair_by_offset(const struct function_text *old,
					 const struct function_text *new)
{
	if (function_texts__are_of_one_build(old, new))
		return function_texts__shift(old, new, 0);

	int64_t distance = function_texts__distance(old, new);
	bool is_safe = old->shape && new->shape ? old->shape == new->shape :
						  function_texts__samples_agree(old, new, distance);

	return is_safe ? function_texts__shift(old, new, distance) : NULL;
}
