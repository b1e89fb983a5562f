// SPDX-License-Identifier: GPL-2.0
#include "annotate/edits.h"

enum { MAX_ROWS_APART = 200 };

/* Whether the ends that they share make up half of the shorter text. */
static bool texts_are_alike(const char *old, const char *new)
{
	size_t head = 0, tail = 0;

	old += strspn(old, " ");
	new += strspn(new, " ");

	size_t old_len = strlen(old), new_len = strlen(new), shorter = min(old_len, new_len);

	while (head < shorter && old[head] == new[head])
		head++;
	while (head + tail < shorter && old[old_len - 1 - tail] == new[new_len - 1 - tail])
		tail++;
	return shorter && 2 * (head + tail) >= shorter;
}

/* The lines that were inlined at a call stay under their own version of it. */
static bool body_row__can_pair(const struct body_row *row, enum line_edit edit,
			       struct annotate_view view)
{
	return row->line.edit == edit && !(view.expanded && row->line.has_inlined);
}

/* Looks among the added lines before the next line that was kept. */
static uint32_t body__find_edited(const struct body *body, uint32_t removed,
				  const uint32_t *partners, struct annotate_view view)
{
	const struct body_row *rows = body->rows.items, *old = &rows[removed];
	size_t end = min(body->rows.len, (size_t)removed + MAX_ROWS_APART), nr_others = 0;
	uint32_t last = NO_ROW;

	for (uint32_t i = removed + 1; i < end; i++) {
		if (rows[i].parent != old->parent)
			continue;
		if (rows[i].line.edit == LINE_KEPT)
			break;
		nr_others++;
		if (partners[i] != NO_ROW || !body_row__can_pair(&rows[i], LINE_ADDED, view))
			continue;
		if (texts_are_alike(old->line.text, rows[i].line.text))
			return i;
		last = i;
	}
	/* One line in the place of one other is an edit, however much it differs. */
	return nr_others == 1 && old[-1].line.edit != LINE_REMOVED ? last : NO_ROW;
}

uint32_t *body__pair_edits(const struct body *body, struct annotate_view view)
{
	uint32_t *partners = xcalloc(body->rows.len, sizeof(*partners));

	for (size_t row = 0; row < body->rows.len; row++)
		partners[row] = NO_ROW;
	/* The first row is a heading. */
	for (uint32_t row = 1; !view.splits_edits && row < body->rows.len; row++) {
		if (!body_row__can_pair(&body->rows.items[row], LINE_REMOVED, view))
			continue;
		partners[row] = body__find_edited(body, row, partners, view);
		if (partners[row] != NO_ROW)
			partners[partners[row]] = row;
	}
	return partners;
}
