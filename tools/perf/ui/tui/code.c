// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/code.h"

#include <inttypes.h>
#include <math.h>

#include "lib/text.h"
#include "table/amount.h"

#define HOT_SHARE 5 /* In percent. */
#define FIGURE_WIDTH 10
#define NUMBER_WIDTH 5
#define INDENT 2 /* For each inlined call. */

struct code {
	const struct annotation *annotation;
	struct scroller *scroller;
	size_t from, to; /* The lines of the cursor's jump; @to is NO_TARGET if there is none. */
};

static void draw_figure(struct pen *pen, unsigned int style, const char *text)
{
	pen__pad(pen, less(FIGURE_WIDTH, strlen(text)));
	pen__write(pen, pen->style ? STYLE_PLAIN : style, text);
}

static void code__draw_headings(const struct code *code, struct pen pen)
{
	static const char *const headings[][MAX_ANNOTATED_SIDES + 2] = {
		{ "Cost", "Share" }, { "Old", "New", "Change" }
	};

	pen.style = STYLE_UNDERLINE | STYLE_BOLD;
	for (const char *const *word = headings[code->annotation->nr_sides - 1]; *word; word++)
		draw_figure(&pen, STYLE_PLAIN, *word);
	pen__fill(&pen);
}

static void code__draw_share(const struct code *code, const struct cost *cost, struct pen *pen)
{
	double percent = annotation__percent(code->annotation, cost, 0);
	AUTO_FREE char *text = xasprintf("%.2f%%", percent);

	draw_figure(pen, percent >= HOT_SHARE ? STYLE_RED : STYLE_PLAIN, cost->samples ? text : "");
}

static void code__draw_change(const struct code *code, const struct annotation_line *line,
			      struct pen *pen)
{
	bool grew = annotation__change(code->annotation, line) > 0;

	draw_figure(pen, grew ? STYLE_RED : STYLE_GREEN,
		    annotation__describe_change(code->annotation, line).text);
}

static void code__draw_figures(const struct code *code, const struct annotation_line *line,
			       struct pen *pen)
{
	const struct annotation *annotation = code->annotation;

	for (size_t side = 0; side < annotation->nr_sides; side++) {
		const struct cost *cost = &line->sides[side].cost;
		struct phrase amount = unit__amount(hists__unit(annotation->sides[side].hists),
						    annotation__amount(annotation, cost, side));

		draw_figure(pen, STYLE_PLAIN, cost->samples ? amount.text : "");
	}
	if (annotation->nr_sides == 1)
		code__draw_share(code, &line->sides[0].cost, pen);
	else
		code__draw_change(code, line, pen);
}

static const char *code__arrow(const struct code *code, size_t index)
{
	size_t first = min(code->from, code->to), last = max(code->from, code->to);

	if (code->to == NO_TARGET || index < first || index > last)
		return "  ";
	if (index == first)
		return index == code->to ? "┌▶" : "┌─";
	if (index == last)
		return index == code->to ? "└▶" : "└─";
	return "│ ";
}

/* Where Enter leads. */
static const char *instruction__mark(const struct annotation_line *line, size_t index)
{
	if (line->target != NO_TARGET)
		return line->target > index ? "↓" : "↑";
	return line->callee ? "→" : " ";
}

static char *code__instruction_label(const struct code *code, size_t index)
{
	const struct annotation_line *line = &code->annotation->lines.items[index];
	const char *side = line->side ? "new " : "old ";

	return xasprintf("%s%*" PRIx64 " %s", code->annotation->nr_sides > 1 ? side : "",
			 NUMBER_WIDTH + 2, line->address, instruction__mark(line, index));
}

/* A + or - as in a patch, and then the line's number in the newest version that has it. */
static char *source_label(const struct annotation_line *line)
{
	static const char marks[] = {
		[LINE_KEPT] = ' ', [LINE_ADDED] = '+', [LINE_REMOVED] = '-', [LINE_EDITED] = '~'
	};

	return xasprintf("%c%*.0" PRIu32, marks[line->edit], NUMBER_WIDTH - 1,
			 line->sides[1].number ?: line->sides[0].number);
}

/* A long path loses its start, since the end says most. */
static void draw_heading(const char *text, struct pen *pen)
{
	if (text__width(text) > pen->room) {
		pen__write(pen, STYLE_BOLD, "…");
		pen->skip = text__width(text) - pen->room;
	}
	pen__write(pen, STYLE_BOLD, text);
}

static void code__draw_text(const struct code *code, size_t index, struct pen *pen)
{
	const struct annotation *annotation = code->annotation;
	const struct annotation_line *line = &annotation->lines.items[index];
	unsigned int style;
	AUTO_FREE char *label = NULL;

	if (line->kind == LINE_INSTRUCTION) {
		label = code__instruction_label(code, index);
		style = annotation->view.source && annotation->has_source ? STYLE_ACCENT :
									    STYLE_PLAIN;
	} else {
		label = source_label(line);
		style = line->edit == LINE_KEPT ? STYLE_PLAIN : STYLE_YELLOW;
	}

	AUTO_FREE char *text =
		xasprintf("%s %*s%s%s", label, (int)line->depth * INDENT, "", line->text,
			  line->has_inlined && !annotation->view.expanded ? "  …" : "");

	code->scroller->max_left =
		max(code->scroller->max_left, less(text__width(text), pen->room));
	pen->skip = code->scroller->left;
	pen__write(pen, pen->style ? STYLE_PLAIN : style, text);
}

static void code__draw_line(void *context, size_t index, struct pen *pen)
{
	const struct code *code = context;
	const struct annotation_line *line = &code->annotation->lines.items[index];

	code__draw_figures(code, line, pen);
	pen__pad(pen, 1);
	pen__write(pen, STYLE_BOLD, code__arrow(code, index));
	if (line->kind == LINE_HEADING)
		draw_heading(line->text, pen);
	else
		code__draw_text(code, index, pen);
}

void tui__draw_code(const struct annotation *annotation, struct scroller *scroller,
		    struct area area)
{
	struct code code = { annotation, scroller, .to = NO_TARGET };
	struct area body = area__below(area, 1);

	scroller->len = annotation->lines.len;
	scroller__place(scroller, body.height);
	code.from = scroller->cursor;
	if (scroller->len && annotation->lines.items[code.from].kind == LINE_INSTRUCTION)
		code.to = annotation->lines.items[code.from].target;
	code__draw_headings(&code, area__pen(area, 0));
	scroller__draw(scroller, body, code__draw_line, &code);
}
