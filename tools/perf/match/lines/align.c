// SPDX-License-Identifier: GPL-2.0
#include "match/lines/align.h"

#include <ctype.h>

#include "lib/pool.h"

/* So no subsequence is longer than 4096, and the table takes 32 MiB at most. */
enum { MAX_CELLS = 1 << 24 };

/* Equal lines get equal ids. */
static uint32_t *text_lines__ids(struct text_lines lines, struct pool *pool)
{
	uint32_t *ids = xcalloc(lines.len, sizeof(*ids));

	for (size_t i = 0; i < lines.len; i++) {
		const char *text = lines.items[i] + strspn(lines.items[i], " \t");
		size_t len = strlen(text);

		while (len && isspace((unsigned char)text[len - 1]))
			len--;
		ids[i] = pool__add(pool, text, len);
	}
	return ids;
}

struct aligner {
	const uint32_t *old, *new; /* The ids of their lines. */
	size_t old_len, new_len;
	uint32_t *partners;
	bool *taken; /* By old line. */
};

static void aligner__pair(struct aligner *aligner, size_t old, size_t new)
{
	aligner->partners[new] = old;
	aligner->taken[old] = true;
}

/* A brace or the like is no anchor, even if each text has only one. */
static void aligner__pair_anchors(struct aligner *aligner, const struct pool *pool)
{
	AUTO_FREE struct {
		uint32_t nr_old, nr_new, old;
	} *uses = xcalloc(pool__count(pool), sizeof(*uses));

	for (size_t i = 0; i < aligner->old_len; i++) {
		uses[aligner->old[i]].nr_old++;
		uses[aligner->old[i]].old = i;
	}
	for (size_t j = 0; j < aligner->new_len; j++)
		uses[aligner->new[j]].nr_new++;
	for (size_t j = 0; j < aligner->new_len; j++) {
		uint32_t id = aligner->new[j];

		if (uses[id].nr_old == 1 && uses[id].nr_new == 1 &&
		    pool__size(pool, id) > strlen("});"))
			aligner__pair(aligner, uses[id].old, j);
	}
}

/* Pairs a longest common subsequence of @rows old lines from @old on, and @columns new ones. */
static void aligner__pair_common(struct aligner *aligner, size_t old, size_t rows, size_t new,
				 size_t columns)
{
	const uint32_t *a = aligner->old + old, *b = aligner->new + new;
	size_t width = columns + 1;
	/* The length of the best subsequence of what follows a pair of lines. */
	AUTO_FREE uint16_t *best = xcalloc((rows + 1) * width, sizeof(*best));

	for (size_t i = rows; i--;) {
		uint16_t *row = &best[i * width], *below = row + width;

		for (size_t j = columns; j--;)
			row[j] = a[i] == b[j] ? below[j + 1] + 1 : max(below[j], row[j + 1]);
	}
	for (size_t i = 0, j = 0; i < rows && j < columns;) {
		if (a[i] == b[j])
			aligner__pair(aligner, old + i++, new + j++);
		else if (best[(i + 1) * width + j] >= best[i * width + j + 1])
			i++;
		else
			j++;
	}
}

/* Aligns the lines from @old and @new on, up to the next anchors. Returns where the new one is. */
static size_t aligner__pair_run(struct aligner *aligner, size_t old, size_t new)
{
	size_t old_end = old, new_end = new;

	while (old_end < aligner->old_len && !aligner->taken[old_end])
		old_end++;
	while (new_end < aligner->new_len && aligner->partners[new_end] == UNALIGNED)
		new_end++;
	while (old < old_end && new < new_end && aligner->old[old] == aligner->new[new])
		aligner__pair(aligner, old++, new ++);
	if (old < old_end && new < new_end &&
	    (old_end - old + 1) * (new_end - new + 1) <= MAX_CELLS)
		aligner__pair_common(aligner, old, old_end - old, new, new_end - new);
	return new_end;
}

/* Lines whose anchor moved away from them still stand before the same line. */
static void aligner__pair_backwards(struct aligner *aligner)
{
	size_t old = aligner->old_len;

	for (size_t new = aligner->new_len; new --;) {
		if (aligner->partners[new] == UNALIGNED && old && !aligner->taken[old - 1] &&
		    aligner->old[old - 1] == aligner->new[new])
			aligner__pair(aligner, old - 1, new);
		old = aligner->partners[new] == UNALIGNED ? 0 : aligner->partners[new];
	}
}

uint32_t *text_lines__align(struct text_lines old, struct text_lines new)
{
	CLEANUP(pool__exit) struct pool pool = { 0 };
	AUTO_FREE uint32_t *old_ids = text_lines__ids(old, &pool);
	AUTO_FREE uint32_t *new_ids = text_lines__ids(new, &pool);
	AUTO_FREE bool *taken = xcalloc(old.len, sizeof(*taken));
	uint32_t *partners = xcalloc(new.len, sizeof(*partners));
	struct aligner aligner = { old_ids, new_ids, old.len, new.len, partners, taken };

	for (size_t j = 0; j < new.len; j++)
		partners[j] = UNALIGNED;
	aligner__pair_anchors(&aligner, &pool);
	for (size_t anchor = aligner__pair_run(&aligner, 0, 0); anchor < new.len;)
		anchor = aligner__pair_run(&aligner, partners[anchor] + 1, anchor + 1);
	aligner__pair_backwards(&aligner);
	return partners;
}
