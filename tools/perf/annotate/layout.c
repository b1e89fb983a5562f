// SPDX-License-Identifier: GPL-2.0
/* From the body to the lines of one view. */
#include <math.h>

#include "annotate/annotate.h"
#include "annotate/edits.h"

static bool annotation__shows_source(const struct annotation *annotation)
{
	return annotation->has_source &&
	       (annotation->view.source || !annotation->has_instructions ||
		!annotation->view.instructions);
}

/* The row that the view shows @instruction under. */
static uint32_t annotation__row_of(const struct annotation *annotation,
				   const struct instruction *instruction)
{
	const struct body_row *rows = annotation->body->rows.items;
	uint32_t row = instruction->row;

	while (!annotation->view.expanded && rows[row].line.depth)
		row = rows[row].parent;
	return row;
}

static bool body__knows_address(const struct body *body, const struct instruction *instruction)
{
	return !body->origins.items[instruction->origin].names->profile->lacks_addresses;
}

/* Its target stays the number of an instruction until all have their lines, in @line_of. */
static struct annotation_line *annotation__add_instruction(struct annotation *annotation,
							   size_t index, size_t *line_of)
{
	const struct instruction *instruction = &annotation->body->instructions.items[index];
	struct annotation_line line = { .kind = LINE_INSTRUCTION,
					.text = instruction->text,
					.side = body__side_of(annotation->body, instruction),
					.address = instruction->address,
					.target = instruction->target,
					.callee = instruction->callee,
					.call = instruction->call };

	if (annotation__shows_source(annotation) && annotation->view.expanded)
		line.depth = instruction->nr_locations - 1;
	line.sides[line.side].cost = instruction->cost;
	line_of[index] = annotation->lines.len;
	return vector__push(&annotation->lines, line);
}

static void annotation__add_part_heading(struct annotation *annotation,
					 const struct instruction *instruction)
{
	struct body *body = annotation->body;
	AUTO_FREE char *title =
		xasprintf("%s%s:", *instruction->part ? instruction->part : annotation->symbol,
			  annotation->nr_sides == 1	   ? "" :
			  body__side_of(body, instruction) ? ", new" :
							     ", old");

	vector__push(&annotation->lines, { .kind = LINE_HEADING,
					   .text = body__keep(body, title),
					   .target = NO_TARGET,
					   .call.symbol = NO_NAME });
}

/* The rows that lead to the instruction before, outermost first, and where they were put. */
struct trail {
	struct open_row {
		uint32_t row;
		size_t line;
	} * items;
	size_t len, capacity;
};

/* Adds the rows down to @row that the trail lacks. Returns how many lead there. */
static size_t annotation__reach(struct annotation *annotation, struct trail *trail, uint32_t row)
{
	if (row == NO_ROW)
		return 0;

	const struct body_row *own = &annotation->body->rows.items[row];
	size_t above = annotation__reach(annotation, trail, own->parent);

	if (above >= trail->len || trail->items[above].row != row) {
		trail->len = above;
		vector__push(trail, { row, annotation->lines.len });
		vector__push(&annotation->lines, own->line)->sides[0].cost = (struct cost){ 0 };
	}
	return above + 1;
}

/* A source line may come up several times, each with the cost of the instructions under it. */
static void annotation__lay_out_by_address(struct annotation *annotation, size_t *line_of)
{
	const struct instruction *all = annotation->body->instructions.items;
	struct trail trail = { 0 };

	for (size_t i = 0; i < annotation->body->instructions.len; i++) {
		if (!i || all[i].part != all[i - 1].part || all[i].origin != all[i - 1].origin) {
			annotation__add_part_heading(annotation, &all[i]);
			trail.len = 0;
		}
		if (annotation__shows_source(annotation))
			trail.len = annotation__reach(annotation, &trail,
						      annotation__row_of(annotation, &all[i]));
		vector__for_each(&trail, step)
			if (annotation->lines.items[step->line].kind == LINE_SOURCE)
				cost__add(&annotation->lines.items[step->line].sides[0].cost,
					  &all[i].cost);
		if (!body__knows_address(annotation->body, &all[i]))
			continue;

		struct annotation_line *line = annotation__add_instruction(annotation, i, line_of);

		line->heat = annotation__percent(annotation, &all[i].cost, line->side);
	}
	vector__exit(&trail);
}

static double annotation__heat(const struct annotation *annotation,
			       const struct annotation_line *line)
{
	double change = annotation__change(annotation, line);

	return isnan(change) ? annotation__percent(annotation, &line->sides[0].cost, 0) :
			       fabs(change);
}

static void annotation__lay_out_by_line(struct annotation *annotation, size_t *line_of)
{
	const struct body *body = annotation->body;
	/* Each row's instructions as a list, by their numbers plus one. */
	AUTO_FREE size_t *first = xcalloc(body->rows.len, sizeof(*first));
	AUTO_FREE size_t *next = xcalloc(body->instructions.len, sizeof(*next));
	AUTO_FREE uint32_t *partners = body__pair_edits(body, annotation->view);

	for (size_t i = body->instructions.len; annotation->view.instructions && i--;) {
		uint32_t row = annotation__row_of(annotation, &body->instructions.items[i]);

		if (!body__knows_address(body, &body->instructions.items[i]))
			continue;
		if (partners[row] != NO_ROW)
			row = max(row, partners[row]);
		next[i] = first[row];
		first[row] = i + 1;
	}
	for (size_t row = 0; row < body->rows.len; row++) {
		struct annotation_line line = body->rows.items[row].line;

		if (line.depth && !annotation->view.expanded)
			continue;
		if (partners[row] != NO_ROW) {
			if (line.edit == LINE_REMOVED)
				continue;
			line.edit = LINE_EDITED;
			line.sides[0] = body->rows.items[partners[row]].line.sides[0];
		}
		line.heat = annotation__heat(annotation, &line);
		vector__push(&annotation->lines, line);
		for (size_t number = first[row]; number; number = next[number - 1])
			annotation__add_instruction(annotation, number - 1, line_of);
	}
}

/* Of two changes of equal size, an increase ranks before a decrease. */
static int line__cmp_heat(const void *left, const void *right, void *context)
{
	const struct annotation *annotation = context;
	const struct annotation_line *a = &annotation->lines.items[*(const size_t *)left];
	const struct annotation_line *b = &annotation->lines.items[*(const size_t *)right];
	int order = compare(b->heat, a->heat);

	if (!order)
		order = compare(annotation__change(annotation, b),
				annotation__change(annotation, a));
	return order ?: compare(a, b);
}

struct annotate_view annotation__default_view(const struct annotation *annotation)
{
	return (struct annotate_view){ .source = true,
				       .instructions = annotation->nr_sides == 1 &&
						       annotation->has_instructions };
}

void annotation__lay_out(struct annotation *annotation, struct annotate_view view)
{
	AUTO_FREE size_t *line_of = xcalloc(annotation->body->instructions.len, sizeof(*line_of));

	if (annotation->nr_sides == 1)
		view.instructions &=
			body__knows_address(annotation->body, annotation->body->instructions.items);
	annotation->view = view;
	annotation->lines.len = annotation->hottest.len = 0;
	if (!annotation__shows_source(annotation) ||
	    (annotation->nr_sides == 1 && view.instructions))
		annotation__lay_out_by_address(annotation, line_of);
	else
		annotation__lay_out_by_line(annotation, line_of);
	vector__for_each(&annotation->lines, line) {
		if (line->target != NO_TARGET)
			line->target = line_of[line->target];
		if (line->heat > 0)
			vector__push(&annotation->hottest, line - annotation->lines.items);
	}
	vector__sort(&annotation->hottest, line__cmp_heat, annotation);
}
