// SPDX-License-Identifier: GPL-2.0
#include "ui/stdio/table.h"

#include <stdarg.h>

#include "branch/blocks.h"
#include "calltree/call-forest.h"
#include "lib/text.h"
#include "ui/columns/abridge.h"
#include "ui/columns/change-cells.h"
#include "ui/columns/row-sorter.h"
#include "ui/columns/shorten.h"
#include "ui/columns/tree-branches.h"
#include "ui/notes/bisection.h"
#include "ui/notes/findings.h"
#include "ui/notes/gate.h"
#include "ui/notes/next-step.h"
#include "ui/notes/notes.h"
#include "ui/notes/pairing.h"
#include "ui/stdio/field.h"
#include "ui/stdio/streams.h"

#define GAP 2 /* Before each column. The first holds the # of a heading. */
#define MIN_NODE_WIDTH 24 /* A node's name is shortened no further. */
#define MAX_PADDING 80
#define COLOR_RESET "\033[m"

static const char *const colors[NR_HPP_COLORS] = {
	[HPP_WARM] = "\033[32m",
	[HPP_HOT] = "\033[31m",
	[HPP_MORE] = "\033[31m",
	[HPP_LESS] = "\033[32m",
};

struct printer {
	const struct ui_opts *opts;
	FILE *out;
	size_t max_padding; /* A longer name is printed whole, and pushes the later columns on. */
	size_t blanks; /* Owed before the next text, so that no line ends in any. */
	size_t nr_tables; /* Printed so far. */
	bool line_has_cell;
	struct tree_branches branches;
};

static bool hpp_opts__choose_widths(const struct hpp_opts *opts)
{
	for (size_t i = 0; i < ARRAY_SIZE(opts->widths); i++)
		if (opts->widths[i])
			return true;
	return false;
}

static struct printer printer__init(const struct ui_opts *opts, FILE *out)
{
	bool is_limited = opts->width || hpp_opts__choose_widths(&opts->columns);

	/* Where no terminal and no -w limits a column, one long name must not pad every line. */
	return (struct printer){ opts, out,
				 .max_padding = is_limited ? MAX_COLUMN_WIDTH : MAX_PADDING };
}

static void printer__exit(struct printer *printer)
{
	tree_branches__exit(&printer->branches);
}

static void printer__text(const struct printer *printer, const char *text)
{
	stdio__print_field(text, printer->opts->separator, printer->out);
}

static void printer__end_line(struct printer *printer)
{
	putc_unlocked('\n', printer->out);
	printer->blanks = 0;
	printer->line_has_cell = false;
}

PRINTF_LIKE(2, 3) static void printer__comment(struct printer *printer, const char *format, ...)
{
	AUTO_FREE char *text = NULL;
	va_list args;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	printer__text(printer, text);
	printer__end_line(printer);
}

static void printer__separated_cell(struct printer *printer, const struct perf_hpp_fmt *fmt,
				    const struct hpp_cell *cell)
{
	AUTO_FREE char *text = hpp_cell__text(cell);

	if (cell->is_baseline)
		*strchrnul(text, '%') = '\0';
	if (printer->line_has_cell)
		fputs_unlocked(printer->opts->separator, printer->out);
	if (fmt->is_key)
		stdio__print_name_field(text, printer->opts->separator, printer->out);
	else
		printer__text(printer, text);
}

static size_t printer__padded_width(const struct printer *printer, const struct perf_hpp_fmt *fmt)
{
	return fmt->is_key ? min(fmt->width, printer->max_padding) : fmt->width;
}

static void printer__start_cell(struct printer *printer, const struct hpp_cell *cell)
{
	if (!*cell->figure && !*cell->name)
		return;
	text__pad(printer->blanks, printer->out);
	printer->blanks = 0;
}

static void printer__key(struct printer *printer, const struct perf_hpp_fmt *fmt,
			 const struct hpp_cell *cell)
{
	AUTO_FREE char *shorter = NULL;
	size_t width;

	printer__start_cell(printer, cell);
	width = text__fputs_cut(cell->figure, fmt->width, printer->out);
	if (fmt->shortened)
		shorter = text__shorten(cell->name, fmt->width - width);
	width += text__fputs_cut(shorter ?: cell->name, fmt->width - width, printer->out);
	printer->blanks += max(printer__padded_width(printer, fmt), width) - width + GAP;
}

static void printer__figure(struct printer *printer, const struct perf_hpp_fmt *fmt,
			    const struct hpp_cell *cell)
{
	const char *color = printer->opts->color ? colors[cell->color] : NULL;
	size_t width = hpp_cell__width(cell), room = printer->blanks + fmt->width;

	/* A figure that is too wide, such as -100.00%, first takes from the gap. */
	if (!fmt->is_word)
		printer->blanks = room > width ? room - width : printer->line_has_cell;
	printer__start_cell(printer, cell);
	if (color)
		fprintf(printer->out, "%s%s" COLOR_RESET, color, cell->figure);
	else
		fputs_unlocked(cell->figure, printer->out);
	text__fputs(cell->name, printer->out);
	printer->blanks += (fmt->is_word ? max(fmt->width, width) - width : 0) + GAP;
}

static void printer__cell(struct printer *printer, const struct perf_hpp_fmt *fmt,
			  const struct hpp_cell *cell)
{
	if (fmt->elided)
		return;
	if (printer->opts->separator)
		printer__separated_cell(printer, fmt, cell);
	else if (fmt->is_key)
		printer__key(printer, fmt, cell);
	else
		printer__figure(printer, fmt, cell);
	printer->line_has_cell = true;
}

static void printer__headings(struct printer *printer, const struct perf_hpp_list *list)
{
	struct hpp_cell cell = { .name = "" };

	printer__text(printer, "# ");
	vector__for_each(&list->columns, fmt) {
		snprintf(cell.figure, sizeof(cell.figure), "%s", fmt->header);
		printer__cell(printer, fmt, &cell);
	}
	printer__end_line(printer);
}

static void printer__underline(struct printer *printer, const struct perf_hpp_list *list)
{
	putc_unlocked('#', printer->out);
	vector__for_each(&list->columns, fmt) {
		if (fmt->elided)
			continue;
		text__pad(fmt == list->columns.items ? GAP - 1 : GAP, printer->out);
		for (size_t i = 0; i < printer__padded_width(printer, fmt); i++)
			putc_unlocked('.', printer->out);
	}
	printer__end_line(printer);
	printer__comment(printer, "#");
}

static void printer__inputs(struct printer *printer, const struct result *result)
{
	printer__comment(printer, "# Data files:");
	vector__for_each(&result->inputs, input)
		printer__comment(printer, "#  [%u] %s%s", input->side, input->profile->path,
				 input->side || result->nr_sides == 1 ? "" : " (Baseline)");
	printer__comment(printer, "#");
}

static void printer__pairs(struct printer *printer, const struct result *result)
{
	printer__comment(printer,
			 "# Names that count as one, although they are spelled differently:");
	vector__for_each(&result->pairs, pair) {
		AUTO_FREE char *text = pair__describe(pair, result);

		printer__comment(printer, "#  %s", text);
	}
	printer__comment(printer, "#");
}

static void printer__preamble(struct printer *printer, const struct perf_hpp_list *list,
			      const struct notes *notes)
{
	printer__comment(printer, "# Event '%s'%s", list->table->name, notes->runs);
	vector__for_each(&notes->above, note)
		printer__comment(printer, "# %s", *note);
	printer__comment(printer, "#");
	if (printer->opts->verbose || list->result->nr_sides > 2)
		printer__inputs(printer, list->result);
	if (printer->opts->verbose && list->result->pairs.len && !printer->nr_tables)
		printer__pairs(printer, list->result);
	if (list->table->streams)
		return;
	printer__headings(printer, list);
	if (!printer->opts->separator)
		printer__underline(printer, list);
}

static void printer__row(struct printer *printer, const struct perf_hpp_list *list,
			 const struct row *row)
{
	struct hpp_cell cell;

	printer->blanks = GAP;
	vector__for_each(&list->columns, fmt) {
		perf_hpp_fmt__cell(fmt, row, &cell);
		printer__cell(printer, fmt, &cell);
	}
	printer__end_line(printer);
}

/* The branches and the name, for a line on which @used columns are taken. */
static char *printer__node_text(struct printer *printer, const struct call_tree *tree,
				const struct call_node *node, size_t used)
{
	const char *branches = tree_branches__of(&printer->branches, node);
	AUTO_FREE char *label = call_tree__label(tree, node);
	AUTO_FREE char *shorter = NULL;
	size_t width = printer->opts->width;

	used += text__width(branches);
	if (width && !printer->opts->separator)
		shorter = text__shorten(label, max(width, used + MIN_NODE_WIDTH) - used);
	return xasprintf("%s%s", branches, shorter ?: label);
}

static void printer__node(struct printer *printer, const struct perf_hpp_list *list,
			  const struct call_tree *tree, const struct call_node *node)
{
	const struct perf_hpp_fmt *last = perf_hpp_list__last(list);
	size_t offset = perf_hpp_list__offset(list, last - list->columns.items, GAP);
	struct perf_hpp_fmt unbounded = { .is_key = true, .width = SIZE_MAX / 2 };
	AUTO_FREE char *text = printer__node_text(printer, tree, node, offset);

	printer->blanks = GAP;
	for (const struct perf_hpp_fmt *fmt = list->columns.items; fmt < last; fmt++) {
		struct hpp_cell cell = { .name = "" };

		if (!fmt->is_key)
			perf_hpp_fmt__cell(fmt, node->row, &cell);
		printer__cell(printer, fmt, &cell);
	}
	printer__cell(printer, &unbounded, &(struct hpp_cell){ .name = text });
	printer__end_line(printer);
}

static void printer__tree(struct printer *printer, const struct perf_hpp_list *list,
			  struct call_tree *tree)
{
	for (struct call_node *node = tree->root; (node = call_tree__next(tree, node));)
		printer__node(printer, list, tree, node);
	if (tree->root->first_child && !printer->opts->separator)
		printer__end_line(printer);
}

static void printer__findings(struct printer *printer, const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist lines = { 0 };

	result__describe_findings(result, &lines);
	result__describe_next_step(result, printer->opts, &lines);
	vector__for_each(&lines, line)
		printer__comment(printer, "# %s", *line);
	if (lines.len)
		printer__comment(printer, "#");
}

static void printer__footer(struct printer *printer, const struct notes *notes)
{
	if (printer->opts->quiet)
		return;
	vector__for_each(&notes->below, note)
		printer__comment(printer, "# %s", *note);
}

static void printer__table(struct printer *printer, struct perf_hpp_list *list)
{
	CLEANUP(notes__exit) struct notes notes = table__notes(list->table, list->result);

	if (ui_opts__abridge(printer->opts))
		perf_hpp_list__abridge(list, &notes.below);
	perf_hpp_list__explain_verdicts(list, &notes.below);

	CLEANUP(call_forest__exit)
	struct call_forest forest = call_forest__init(list->result, list->table, &list->rows);

	forest.view.folds = ui_opts__abridge(printer->opts);
	if (!printer->opts->quiet)
		printer__preamble(printer, list, &notes);
	if (list->table->streams)
		stdio__print_streams(list->result, list->table, printer->opts, printer->out);
	perf_hpp_list__sort(list);
	for (size_t i = 0; i < list->rows.len && !ferror_unlocked(printer->out); i++) {
		SCOPED(call_tree) tree = call_forest__tree(&forest, i);

		result__prefetch_rows(list->result, &list->rows, i);
		for (const struct row *line = list->rows.items[i]; line;
		     line = row__next_block(line))
			printer__row(printer, list, line);
		if (tree)
			printer__tree(printer, list, tree);
	}
	printer__footer(printer, &notes);
}

static struct hpp_opts ui_opts__columns(const struct ui_opts *opts)
{
	struct hpp_opts columns = opts->columns;

	columns.one_unit = opts->separator;
	return columns;
}

void stdio__print_listing(const struct listing *listing, const char *title,
			  const struct ui_opts *opts, FILE *out)
{
	CLEANUP(printer__exit) struct printer printer = printer__init(opts, out);
	struct hpp_opts columns = ui_opts__columns(opts);
	/* New columns, since those of the listing may have been narrowed to fit a screen. */
	SCOPED(perf_hpp_list) list =
		perf_hpp_list__new(listing->columns->result, listing->columns->table, &columns);
	CLEANUP(notes__exit) struct notes notes = table__notes(list->table, list->result);

	if (!opts->quiet) {
		printer__comment(&printer, "# %s", title);
		printer__findings(&printer, list->result);
		printer__preamble(&printer, list, &notes);
	}
	vector__for_each(&listing->lines, line) {
		if (line->node)
			printer__node(&printer, list, line->tree, line->node);
		else
			printer__row(&printer, list, line->row);
	}
	printer__footer(&printer, &notes);
}

/* It is the answer, so -q keeps it. */
static void printer__bisection(struct printer *printer, const struct bisection *bisection)
{
	CLEANUP(strlist__exit) struct strlist lines = { 0 };

	bisection__describe(bisection, &lines);
	strlist__add(&lines, "");
	bisection__plot(bisection, &lines);
	if (bisection->steps.len)
		strlist__add(&lines, "");
	vector__for_each(&lines, line)
		printer__comment(printer, "#%s%s", **line ? " " : "", *line);
}

void stdio__print(const struct result *result, const struct ui_opts *opts, FILE *out)
{
	CLEANUP(printer__exit) struct printer printer = printer__init(opts, out);
	struct hpp_opts columns = ui_opts__columns(opts);

	columns.keys_may_lead = !result->opts->trees.shown && !columns.group;
	vector__for_each(&opts->header, line)
		printer__comment(&printer, "# %s", *line);
	if (opts->header.len)
		printer__comment(&printer, "#");
	if (opts->bisection)
		printer__bisection(&printer, opts->bisection);
	if (!opts->quiet)
		printer__findings(&printer, result);
	vector__for_each(&result->tables, table) {
		SCOPED(perf_hpp_list) list = NULL;

		if (!table__is_printed(table, result, opts))
			continue;
		if (printer.nr_tables)
			printer__end_line(&printer);
		list = perf_hpp_list__new(result, table, &columns);
		if (opts->width)
			perf_hpp_list__fit(list, opts->width, GAP);
		printer__table(&printer, list);
		printer.nr_tables++;
	}
	if (result->gate && !opts->quiet) {
		AUTO_FREE char *reason = result__gate_reason(result);

		printer__comment(&printer, "# Gate %s: %s",
				 gate_outcome__name(result->gate->worst.outcome), reason);
	}
}
