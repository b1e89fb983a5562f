// SPDX-License-Identifier: GPL-2.0
#include "ui/stdio/annotation.h"

#include <inttypes.h>
#include <math.h>

#include "annotate/excerpt.h"
#include "lib/text.h"
#include "table/amount.h"

enum { COST_WIDTH = 10, NUMBER_WIDTH = 6, INSTRUCTION_WIDTH = 36, INDENT = 4, NR_HOTTEST = 5 };
enum { RED = 31, GREEN = 32 };

struct annotation_printer {
	const struct annotation *annotation;
	bool color;
	FILE *out;
};

static struct phrase annotation__phrase(const struct annotation *annotation,
					const struct cost *cost, size_t side)
{
	return unit__amount(hists__unit(annotation->sides[side].hists),
			    annotation__amount(annotation, cost, side));
}

/* A line's share of the function or, with two sides, its change. */
static void annotation_printer__verdict(const struct annotation_printer *printer,
					const struct annotation_line *line)
{
	const struct annotation *annotation = printer->annotation;
	struct phrase verdict = annotation__describe_change(annotation, line);
	bool is_colored = printer->color && *verdict.text;

	if (annotation->nr_sides == 1 && line->sides[0].cost.samples)
		snprintf(verdict.text, sizeof(verdict.text), "%.2f%%",
			 annotation__percent(annotation, &line->sides[0].cost, 0));
	if (is_colored)
		fprintf(printer->out, "\033[%dm%*s\033[m",
			annotation__change(annotation, line) > 0 ? RED : GREEN, COST_WIDTH,
			verdict.text);
	else
		fprintf(printer->out, "%*s", COST_WIDTH, verdict.text);
}

static void annotation_printer__line(const struct annotation_printer *printer,
				     const struct annotation_line *line)
{
	static const char marks[] = {
		[LINE_KEPT] = ' ', [LINE_ADDED] = '+', [LINE_REMOVED] = '-', [LINE_EDITED] = '~'
	};
	const struct annotation *annotation = printer->annotation;
	FILE *out = printer->out;

	for (size_t side = 0; side < annotation->nr_sides; side++) {
		const struct cost *cost = &line->sides[side].cost;

		fprintf(out, "%*s", COST_WIDTH,
			cost->samples ? annotation__phrase(annotation, cost, side).text : "");
	}
	annotation_printer__verdict(printer, line);
	/* A precision of 0 prints nothing for the number 0. */
	for (size_t side = 0; side < annotation->nr_sides; side++)
		fprintf(out, " %*.0" PRIu32, NUMBER_WIDTH, line->sides[side].number);
	fprintf(out, " %c ", marks[line->edit]);
	text__pad((size_t)line->depth * INDENT, out);
	if (line->kind == LINE_INSTRUCTION && annotation->nr_sides > 1)
		fputs(line->side ? "    new" : "    old", out);
	if (line->kind == LINE_INSTRUCTION)
		fprintf(out, " %8" PRIx64 ":  ", line->address);
	text__fputs(line->text, out);
	fputc('\n', out);
}

/* Out of its place, an instruction must say which line it is from. */
static void annotation_printer__excerpt(const struct annotation_printer *printer, size_t index)
{
	const struct annotation_line *lines = printer->annotation->lines.items;
	struct annotation_line line = lines[index];
	AUTO_FREE char *text = NULL;

	while (index && lines[index].kind == LINE_INSTRUCTION)
		index--;
	if (line.kind == LINE_INSTRUCTION && lines[index].kind == LINE_SOURCE) {
		const char *source = lines[index].text + strspn(lines[index].text, " ");

		line.sides[0].number = lines[index].sides[0].number;
		text = xasprintf("%-*s  %s", INSTRUCTION_WIDTH, line.text, source);
		line.text = text;
	}
	line.depth = 0;
	annotation_printer__line(printer, &line);
}

static void annotation_printer__summary(const struct annotation_printer *printer)
{
	const struct annotation *annotation = printer->annotation;
	AUTO_FREE char *title = xasprintf("# %s in %s, event '%s'", annotation->symbol,
					  annotation->dso, annotation->event);

	text__fputs(title, printer->out);
	for (size_t side = 0; side < annotation->nr_sides; side++) {
		const struct annotation_side *own = &annotation->sides[side];
		size_t runs = own->nr_runs;
		AUTO_FREE char *amount = unit__quantity(
			hists__unit(own->hists), annotation__amount(annotation, &own->cost, side));

		fprintf(printer->out, "\n# %s",
			annotation->nr_sides == 1 ? "" :
			side			  ? "New: " :
						    "Old: ");
		text__fputs(amount, printer->out);
		if (runs > 1)
			fputs(" per run", printer->out);
		if (!own->hists->exact && runs > 1)
			fprintf(printer->out, " (%" PRIu64 " samples in %zu runs)",
				own->cost.samples, runs);
		else if (!own->hists->exact && own->cost.samples != own->cost.period)
			fprintf(printer->out, " (%" PRIu64 " sample%s)", own->cost.samples,
				own->cost.samples == 1 ? "" : "s");
		fprintf(printer->out, ", %.2f%% of the total",
			share__percent(&(struct share){ own->cost.period, own->total.period }));
	}
	fputc('\n', printer->out);
	vector__for_each(&annotation->notes, note) {
		fputs("# ", printer->out);
		text__fputs(*note, printer->out);
		fputc('\n', printer->out);
	}
}

static void annotation_printer__head(const struct annotation_printer *printer)
{
	const struct annotation *annotation = printer->annotation;
	FILE *out = printer->out;

	annotation_printer__summary(printer);
	fputs("#\n", out);
	if (annotation->nr_sides == 1)
		fprintf(out, "#%*s%*s %*s\n", COST_WIDTH - 1, "Cost", COST_WIDTH, "Share",
			NUMBER_WIDTH, "Line");
	else
		fprintf(out, "#%*s%*s%*s %*s %*s\n", COST_WIDTH - 1, "Old", COST_WIDTH, "New",
			COST_WIDTH, "Change", NUMBER_WIDTH, "Was", NUMBER_WIDTH, "Line");
	if (!annotation->hottest.len)
		return;
	fputs(annotation->nr_sides > 1 && annotation->has_source && annotation->view.source ?
		      "#\n# Most changed\n" :
		      "#\n# Hottest\n",
	      out);
	for (size_t i = 0; i < min(annotation->hottest.len, (size_t)NR_HOTTEST); i++)
		annotation_printer__excerpt(printer, annotation->hottest.items[i]);
	fputs("#\n# In order\n", out);
}

static void annotation_printer__chosen_lines(const struct annotation_printer *printer)
{
	const struct annotation *annotation = printer->annotation;
	AUTO_FREE bool *chosen = annotation__choose_lines(annotation);
	size_t nr_shown = 0;

	for (size_t i = 0; i < annotation->lines.len; i++) {
		if (chosen[i])
			annotation_printer__line(printer, &annotation->lines.items[i]);
		else if (!i || chosen[i - 1])
			fputs("# ...\n", printer->out);
		nr_shown += chosen[i];
	}
	if (nr_shown < annotation->lines.len)
		fprintf(printer->out, "# These are %zu of %zu lines; -v shows all\n", nr_shown,
			annotation->lines.len);
}

void stdio__print_annotation(const struct annotation *annotation, const struct ui_opts *opts,
			     FILE *out)
{
	struct annotation_printer printer = { annotation, opts->color, out };

	if (!opts->quiet)
		annotation_printer__head(&printer);
	if (opts->quiet || opts->verbose)
		vector__for_each(&annotation->lines, line)
			annotation_printer__line(&printer, line);
	else
		annotation_printer__chosen_lines(&printer);
}
