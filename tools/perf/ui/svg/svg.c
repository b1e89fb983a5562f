// SPDX-License-Identifier: GPL-2.0
#include "ui/svg/svg.h"

#include "lib/text.h"
#include "ui/columns/shorten.h"
#include "ui/flame/flame.h"
#include "ui/notes/findings.h"
#include "ui/notes/notes.h"

/* In pixels. The width is near that of a README, which then shows the text at about its size. */
enum {
	IMAGE_WIDTH = 1000,
	MARGIN = 16,
	GRAPH_WIDTH = IMAGE_WIDTH - 2 * MARGIN,
	LINE_HEIGHT = 18,
	ROW_HEIGHT = 22,
	FRAME_HEIGHT = ROW_HEIGHT - 1,
	BASELINE = 14, /* Of the text in a frame or line. */
	MARK_HEIGHT = 3,
	PADDING = 4,
	SWATCH_WIDTH = 60,
};
#define CHARACTER_WIDTH 7.25
#define LEAST_MARK_WIDTH 0.5

/* In characters. */
enum {
	PROSE_LENGTH = 150,
	HEADING_LENGTH = 50,
	TOOLTIP_LENGTH = 1000,
	LEAST_LABEL = 3,
	LEAST_SHORTENED_LABEL = 24,
};

static const struct flame_limits limits = {
	.percent = 0.1, .nr_frames = 8000, .depth = 200, .spire = 12
};

struct canvas {
	FILE *out;
	size_t y; /* Where the next thing goes. */
};

/* text__printable() leaves nothing that XML forbids. */
static void put_text(const char *text, size_t length, FILE *out)
{
	bool is_cut = text__width(text) > length;
	AUTO_FREE char *shown = text__printable(text, length - is_cut);

	for (const char *at = shown; *at; at++) {
		if (*at == '<' || *at == '>' || *at == '&')
			fprintf(out, "&#%d;", *at);
		else
			putc_unlocked(*at, out);
	}
	if (is_cut)
		fputs("\u2026", out);
}

static void put_rect(const char *style, double x, size_t y, double width, int height, FILE *out)
{
	fputs("<rect", out);
	if (style)
		fprintf(out, " class=\"%s\"", style);
	fprintf(out, " x=\"%.2f\" y=\"%zu\" width=\"%.2f\" height=\"%d\"/>", x, y, width, height);
}

/* @y is the top of the line. */
static void put_label(const char *style, double x, size_t y, const char *text, size_t length,
		      FILE *out)
{
	fprintf(out, "<text class=\"%s\" x=\"%.1f\" y=\"%zu\">", style, x, y + BASELINE);
	put_text(text, length, out);
	fputs("</text>", out);
}

static void canvas__prose(struct canvas *canvas, const char *text)
{
	put_label("prose", MARGIN, canvas->y, text, PROSE_LENGTH, canvas->out);
	fputc('\n', canvas->out);
	canvas->y += LINE_HEIGHT;
}

static void canvas__heading(struct canvas *canvas, const struct result *result,
			    const struct table *table, size_t side)
{
	CLEANUP(notes__exit) struct notes notes = table__notes(table, result);
	CLEANUP(strlist__exit) struct strlist findings = { 0 };
	AUTO_FREE char *title = xasprintf("%s%s", table->name, notes.runs);
	AUTO_FREE char *inputs = flame__inputs(result, side);
	AUTO_FREE char *brief = text__shorten(inputs, PROSE_LENGTH / 2);

	put_label("prose heading", MARGIN, canvas->y, title, HEADING_LENGTH, canvas->out);
	put_label("prose end", IMAGE_WIDTH - MARGIN, canvas->y, brief, SIZE_MAX, canvas->out);
	canvas->y += LINE_HEIGHT + PADDING;
	if (result->findings && table == result->findings->table && side == result->findings->side)
		result__describe_findings(result, &findings);
	vector__for_each(&findings, line)
		canvas__prose(canvas, *line);
	vector__for_each(&notes.above, note)
		canvas__prose(canvas, *note);
	canvas->y += MARGIN / 2;
}

static void put_tooltip(const struct flame *flame, const struct flame_frame *frame,
			const char *label, FILE *out)
{
	CLEANUP(strlist__exit) struct strlist lines = { 0 };

	flame__list_figures(flame, frame, &lines);
	fputs("<title>", out);
	put_text(label, TOOLTIP_LENGTH, out);
	vector__for_each(&lines, line) {
		fputc('\n', out);
		put_text(*line, SIZE_MAX, out);
	}
	fputs("</title>", out);
}

/* An image has no tooltips, so the costs stand beside the name wherever both fit. */
static void put_caption(const char *label, const char *costs, double x, size_t y, double width,
			FILE *out)
{
	size_t room = (size_t)(max(width - 2 * PADDING, 0.0) / CHARACTER_WIDTH);
	AUTO_FREE char *shorter = NULL;

	if (room < LEAST_LABEL)
		return;
	if (room >= LEAST_SHORTENED_LABEL)
		shorter = text__shorten(label, room);
	put_label("name", x + PADDING, y, shorter ?: label, room, out);
	if (text__width(label) + 2 + text__width(costs) <= room)
		put_label("end", x + width - PADDING, y, costs, SIZE_MAX, out);
}

static void put_frame(const struct flame *flame, const struct flame_frame *frame, size_t y,
		      FILE *out)
{
	AUTO_FREE char *label = flame__label(flame, frame);
	AUTO_FREE char *costs = flame__costs(flame, frame);
	double room = GRAPH_WIDTH * frame->width / flame->frames.items->width;
	double x = MARGIN + GRAPH_WIDTH * frame->left / flame->frames.items->width;
	double width = room - min(room / 4, 1.0); /* The rest parts it from its neighbour. */
	double went = width * (1 - frame->new / frame->width);
	double came = width * (1 - frame->old / frame->width);
	size_t edge = y + FRAME_HEIGHT - MARK_HEIGHT;

	fprintf(out, "<g class=\"%s\">", flame__style(flame, frame).text);
	put_tooltip(flame, frame, label, out);
	put_rect(NULL, x, y, width, FRAME_HEIGHT, out);
	if (went >= LEAST_MARK_WIDTH)
		put_rect("went", x, edge, went, MARK_HEIGHT, out);
	if (came >= LEAST_MARK_WIDTH)
		put_rect("came", x + width - came, edge, came, MARK_HEIGHT, out);
	put_caption(label, costs, x, y, width, out);
	fputs("</g>\n", out);
}

static void canvas__mark_key(struct canvas *canvas, const char *style, int x, const char *text)
{
	put_rect(style, x, canvas->y + LINE_HEIGHT / 2, MARGIN, MARK_HEIGHT, canvas->out);
	put_label("prose", x + MARGIN + PADDING, canvas->y, text, SIZE_MAX, canvas->out);
}

static void canvas__legend(struct canvas *canvas, const struct flame *flame)
{
	int x = MARGIN;

	vector__for_each(&flame->legend, shade) {
		fprintf(canvas->out, "<g class=\"%s\">", shade->style);
		put_rect(NULL, x, canvas->y, SWATCH_WIDTH, LINE_HEIGHT + 1, canvas->out);
		put_label("middle", x + SWATCH_WIDTH / 2.0, canvas->y, shade->label, SIZE_MAX,
			  canvas->out);
		fputs("</g>\n", canvas->out);
		x += SWATCH_WIDTH;
	}
	canvas__mark_key(canvas, "went", x + 2 * MARGIN, "the part that only old has");
	canvas__mark_key(canvas, "came", (x + IMAGE_WIDTH) / 2 + MARGIN,
			 "the part that only new has");
	canvas->y += LINE_HEIGHT + PADDING;
}

static void canvas__flame(struct canvas *canvas, const struct flame *flame)
{
	AUTO_FREE char *notes = strlist__join(&flame->notes, ". ");
	AUTO_FREE char *sentences = xasprintf("%s.", notes);

	canvas->y += flame->depth * ROW_HEIGHT;
	vector__for_each(&flame->frames, frame)
		put_frame(flame, frame, canvas->y - frame->node->depth * ROW_HEIGHT, canvas->out);
	canvas->y += ROW_HEIGHT + MARGIN / 2;
	if (flame->legend.len)
		canvas__legend(canvas, flame);
	canvas__prose(canvas, sentences);
	canvas->y += MARGIN;
}

static void canvas__table(struct canvas *canvas, const struct perf_hpp_list *columns,
			  const struct ui_opts *opts)
{
	SCOPED(call_tree) tree = flame__tree(columns, TREE_CALLEES, &limits, opts);

	for (size_t side = 0; side < columns->result->nr_sides; side++) {
		if (!flame__exists(columns->result, columns->table, side))
			continue;

		SCOPED(flame) flame = flame__new(tree, side, &limits);

		canvas__heading(canvas, columns->result, columns->table, side);
		canvas__flame(canvas, flame);
	}
}

static void canvas__result(struct canvas *canvas, const struct result *result,
			   const struct ui_opts *opts)
{
	vector__for_each(&result->tables, table) {
		SCOPED(perf_hpp_list) columns = perf_hpp_list__new(result, table, &opts->columns);

		canvas__table(canvas, columns, opts);
	}
	if (canvas->y == MARGIN) {
		canvas__prose(canvas, "There are no samples to draw.");
		canvas->y += MARGIN;
	}
}

void svg__print(const struct result *result, const struct ui_opts *opts, FILE *out)
{
	/* The height comes first in the file, and is known last. */
	AUTO_FREE char *drawing = NULL;
	size_t size;
	struct canvas canvas = { allocated(open_memstream(&drawing, &size)), MARGIN };

	canvas__result(&canvas, result, opts);
	if (fclose(canvas.out))
		out_of_memory();
	fprintf(out,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"flame\" width=\"%d\" "
		"height=\"%zu\" viewBox=\"0 0 %d %zu\">\n<style>\n%s</style>\n",
		IMAGE_WIDTH, canvas.y, IMAGE_WIDTH, canvas.y, flame_style_sheet);
	fprintf(out,
		"<rect class=\"paper\" x=\".5\" y=\".5\" width=\"%d\" height=\"%zu\" rx=\"6\"/>\n",
		IMAGE_WIDTH - 1, canvas.y - 1);
	fwrite(drawing, 1, size, out);
	fputs("</svg>\n", out);
}
