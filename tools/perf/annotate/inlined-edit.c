// SPDX-License-Identifier: GPL-2.0
#include "annotate/inlined-edit.h"

#include "annotate/annotate.h"
#include "annotate/edits.h"
#include "lib/hashmap.h"

/* A line stands for the call that it is inlined at if it has this share of the call's change. */
static const double MIN_SHARE = 0.5;

struct edit_search {
	const struct annotation *annotation;
	const uint32_t *partners;
	const bool *has_edit; /* By row: whether it, or any row under it, was edited. */
};

static bool *body__mark_edits(const struct body *body)
{
	bool *has_edit = xcalloc(body->rows.len, sizeof(*has_edit));

	for (size_t i = body->rows.len; i--;) {
		const struct body_row *row = &body->rows.items[i];

		has_edit[i] |= row->line.edit != LINE_KEPT;
		if (row->parent != NO_ROW)
			has_edit[row->parent] |= has_edit[i];
	}
	return has_edit;
}

static uint32_t body__row_of(const struct body *body, const struct annotation_line *line)
{
	vector__for_each(&body->rows, row)
		if (row->line.kind == LINE_SOURCE && !row->line.depth &&
		    row->line.file == line->file &&
		    row->line.sides[0].number == line->sides[0].number &&
		    row->line.sides[1].number == line->sides[1].number)
			return row - body->rows.items;
	return NO_ROW;
}

/* The line of @row, together with the line that it replaced or that replaced it. */
static struct annotation_line edit_search__line(const struct edit_search *search, uint32_t row)
{
	const struct body_row *rows = search->annotation->body->rows.items;
	struct annotation_line line = rows[row].line;
	size_t other = line.edit == LINE_REMOVED;

	if (search->partners[row] != NO_ROW)
		line.sides[other] = rows[search->partners[row]].line.sides[other];
	return line;
}

/* The line of an edited function, inlined at @call, that has most of its change; or NO_ROW. */
static uint32_t edit_search__step_in(const struct edit_search *search, uint32_t call)
{
	const struct body *body = search->annotation->body;
	const struct body_row *rows = body->rows.items;
	double whole = annotation__change(search->annotation, &rows[call].line), most = MIN_SHARE;
	uint32_t found = NO_ROW;

	for (uint32_t i = call + 1;
	     i < body->rows.len && rows[i].line.depth > rows[call].line.depth; i++) {
		struct annotation_line line = edit_search__line(search, i);
		uint32_t heading = rows[i].parent;

		if (!line.file || rows[heading].parent != call || !search->has_edit[heading])
			continue;

		double share = annotation__change(search->annotation, &line) / whole;

		if (share > most) {
			most = share;
			found = i;
		}
	}
	return found;
}

struct annotation_line annotation__trace_to_edit(const struct annotation *annotation,
						 const struct annotation_line *line)
{
	const struct body *body = annotation->body;
	AUTO_FREE uint32_t *partners = body__pair_edits(body, annotation->view);
	AUTO_FREE bool *has_edit = body__mark_edits(body);
	struct edit_search search = { annotation, partners, has_edit };
	struct annotation_line found = *line;
	uint32_t row = body__row_of(body, line);

	while (row != NO_ROW && found.edit == LINE_KEPT &&
	       (row = edit_search__step_in(&search, row)) != NO_ROW)
		found = edit_search__line(&search, row);
	return found;
}

/* All the inlined copies of one function. */
struct inlined_sum {
	const char *key; /* Its name, from the body's pool. */
	double change; /* With that of what is inlined in it. */
	unsigned int depth; /* Of its deepest copy. */
	bool is_edited;
};

/* A recursive function can be inlined in itself, and the outer copy has the cost of both. */
static bool body__is_nested_copy(const struct body *body, const struct body_row *row)
{
	const struct body_row *rows = body->rows.items;

	for (uint32_t i = rows[row->parent].parent; i != NO_ROW; i = rows[i].parent)
		if (rows[i].line.inlined == row->line.inlined)
			return true;
	return false;
}

const char *annotation__find_edited(const struct annotation *annotation, double least)
{
	const struct body *body = annotation->body;
	HASHMAP(struct inlined_sum) sums = { 0 };
	struct inlined_sum found = { 0 };

	vector__for_each(&body->rows, row) {
		const struct annotation_line *line = &row->line;

		if (line->kind != LINE_SOURCE || !line->inlined ||
		    !strcmp(line->inlined, annotation->symbol) || body__is_nested_copy(body, row))
			continue;

		struct inlined_sum *sum = hashmap__findnew(&sums, &line->inlined);

		sum->change += annotation__change(annotation, line);
		sum->depth = max(sum->depth, line->depth);
		sum->is_edited |= line->edit != LINE_KEPT;
	}
	vector__for_each(&sums, sum)
		if (sum->is_edited && sum->change / least > 1 && sum->depth > found.depth)
			found = *sum;
	hashmap__exit(&sums);
	return found.key;
}
