// SPDX-License-Identifier: GPL-2.0
#include "annotate/align.h"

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

/* Aligns what lies from @start up to the two ends. */
static void align_middle(const uint32_t *old, size_t old_end, const uint32_t *new, size_t new_end,
			 size_t start, uint32_t *partners)
{
	size_t rows = old_end - start, columns = new_end - start, width = columns + 1;
	/* The length of the best subsequence of what follows a pair of lines. */
	AUTO_FREE uint16_t *best = xcalloc((rows + 1) * width, sizeof(*best));

	for (size_t i = rows; i--;) {
		uint16_t *row = &best[i * width], *below = row + width;

		for (size_t j = columns; j--;)
			row[j] = old[start + i] == new[start + j] ? below[j + 1] + 1 :
								    max(below[j], row[j + 1]);
	}
	for (size_t i = 0, j = 0; i < rows && j < columns;) {
		if (old[start + i] == new[start + j])
			partners[start + j++] = start + i++;
		else if (best[(i + 1) * width + j] >= best[i * width + j + 1])
			i++;
		else
			j++;
	}
}

/* A line that is left over once on each side has moved, unless it is only a brace or the like. */
static void align_moved(const uint32_t *old, size_t old_len, const uint32_t *new, size_t new_len,
			const struct pool *pool, uint32_t *partners)
{
	AUTO_FREE bool *taken = xcalloc(old_len, sizeof(*taken));
	AUTO_FREE struct {
		uint32_t nr_old, nr_new, old;
	} *left = xcalloc(pool__count(pool), sizeof(*left));

	for (size_t j = 0; j < new_len; j++) {
		if (partners[j] == UNALIGNED)
			left[new[j]].nr_new++;
		else
			taken[partners[j]] = true;
	}
	for (size_t i = 0; i < old_len; i++) {
		if (!taken[i]) {
			left[old[i]].nr_old++;
			left[old[i]].old = i;
		}
	}
	for (size_t j = 0; j < new_len; j++)
		if (partners[j] == UNALIGNED && left[new[j]].nr_old == 1 &&
		    left[new[j]].nr_new == 1 && pool__size(pool, new[j]) > strlen("});"))
			partners[j] = left[new[j]].old;
}

uint32_t *text_lines__align(struct text_lines old, struct text_lines new)
{
	CLEANUP(pool__exit) struct pool pool = { 0 };
	AUTO_FREE uint32_t *old_ids = text_lines__ids(old, &pool);
	AUTO_FREE uint32_t *new_ids = text_lines__ids(new, &pool);
	AUTO_FREE uint32_t *partners = xcalloc(new.len, sizeof(*partners));
	size_t start = 0, old_end = old.len, new_end = new.len;

	for (size_t j = 0; j < new.len; j++)
		partners[j] = UNALIGNED;
	for (; start < old_end && start < new_end && old_ids[start] == new_ids[start]; start++)
		partners[start] = start;
	while (start < old_end && start < new_end && old_ids[old_end - 1] == new_ids[new_end - 1])
		partners[--new_end] = --old_end;
	if ((old_end - start + 1) * (new_end - start + 1) > MAX_CELLS)
		return NULL;
	align_middle(old_ids, old_end, new_ids, new_end, start, partners);
	align_moved(old_ids, old.len, new_ids, new.len, &pool, partners);
	return steal(partners);
}
