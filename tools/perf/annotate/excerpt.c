// SPDX-License-Identifier: GPL-2.0
#include "annotate/excerpt.h"

#include "annotate/annotate.h"

enum { MAX_WHOLE_LINES = 100, NR_HOTTEST = 15, MAX_EDITS = 20, CONTEXT = 2, HOT_PERCENT = 3 };

static void annotation__choose_around(const struct annotation *annotation, size_t index,
				      bool *chosen)
{
	const struct annotation_line *lines = annotation->lines.items;
	size_t first = index - min(index, (size_t)CONTEXT);

	for (size_t i = first; i <= index + CONTEXT && i < annotation->lines.len; i++)
		chosen[i] = true;
	/* An instruction needs its source line, and a line the heading of its file. */
	while (first && lines[first].kind == LINE_INSTRUCTION)
		first--;
	chosen[first] = true;
	while (first &&
	       (lines[first].kind != LINE_HEADING || lines[first].depth > lines[index].depth))
		first--;
	chosen[first] = true;
}

static bool annotation__is_hot(const struct annotation *annotation,
			       const struct annotation_line *line)
{
	for (size_t side = 0; side < annotation->nr_sides; side++)
		if (annotation__percent(annotation, &line->sides[side].cost, side) >= HOT_PERCENT)
			return true;
	return false;
}

bool *annotation__choose_lines(const struct annotation *annotation)
{
	bool *chosen = xcalloc(annotation->lines.len, sizeof(*chosen));
	bool is_whole = annotation->lines.len <= MAX_WHOLE_LINES || !annotation->hottest.len;
	size_t nr_edits = 0;

	vector__for_each(&annotation->lines, line)
		nr_edits += line->edit != LINE_KEPT;
	for (size_t i = 0; i < annotation->lines.len; i++) {
		const struct annotation_line *line = &annotation->lines.items[i];

		if (is_whole)
			chosen[i] = true;
		else if (annotation__is_hot(annotation, line) ||
			 (line->edit != LINE_KEPT && nr_edits <= MAX_EDITS))
			annotation__choose_around(annotation, i, chosen);
	}
	for (size_t i = 0; i < min(annotation->hottest.len, (size_t)NR_HOTTEST); i++)
		annotation__choose_around(annotation, annotation->hottest.items[i], chosen);
	/* To say that one line is left out would take a line. */
	for (size_t i = 1; i + 1 < annotation->lines.len; i++)
		chosen[i] |= chosen[i - 1] && chosen[i + 1];
	return chosen;
}
