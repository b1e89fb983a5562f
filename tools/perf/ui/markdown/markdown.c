// SPDX-License-Identifier: GPL-2.0
#include "ui/markdown/markdown.h"

#include "lib/text.h"
#include "ui/columns/abridge.h"
#include "ui/columns/change-cells.h"
#include "ui/columns/row-sorter.h"
#include "ui/columns/shorten.h"
#include "ui/notes/bisection.h"
#include "ui/notes/findings.h"
#include "ui/notes/gate.h"
#include "ui/notes/notes.h"

/* -v lifts these limits. A comment on a pull request is read at a glance, and must be small. */
enum { MAX_ROWS = 20, MAX_NAME_WIDTH = 120, MAX_LINE_WIDTH = 1000 };
/* GitHub takes 65,536 characters. The rest is for the closing lines, and for what a job adds. */
enum { MAX_BYTES = 64000 };

/* An entity is text in every dialect, where a backslash is not. */
static void put_escaped(const char *text, FILE *out)
{
	for (const char *at = text; *at; at++) {
		bool makes_link =
			(*at == ']' && at[1] && strchr("([:", at[1])) || starts_with(at, "://");

		if (strchr("\\`*_<&|~$@#!", *at) || makes_link)
			fprintf(out, "&#%d;", *at);
		else
			fputc(*at, out);
	}
}

static void put_line(const char *before, const char *text, const char *after, FILE *out)
{
	AUTO_FREE char *shown = text__printable(text, MAX_LINE_WIDTH);

	fputs(before, out);
	put_escaped(shown, out);
	fputs(after, out);
}

/* Writes a name as code, so that nothing in it becomes a link or a mention. */
static void put_name(const char *name, size_t width, FILE *out)
{
	AUTO_FREE char *shorter = text__shorten(name, width);
	AUTO_FREE char *shown = text__printable(shorter, SIZE_MAX);

	if (strpbrk(shown, "`|\\<")) {
		fputs("<code>", out);
		put_escaped(shown, out);
		fputs("</code>", out);
	} else if (*shown) {
		fprintf(out, "`%s`", shown);
	}
}

static void put_cell(const struct perf_hpp_fmt *fmt, const struct row *row, size_t width, FILE *out)
{
	struct hpp_cell cell;

	perf_hpp_fmt__cell(fmt, row, &cell);

	const char *emphasis =
		*cell.figure && (cell.color == HPP_MORE || cell.color == HPP_LESS) ? "**" : "";
	AUTO_FREE char *text = hpp_cell__text(&cell);

	fputs("| ", out);
	if (fmt->is_key) {
		put_name(text, width, out);
	} else {
		fputs(emphasis, out);
		put_line("", text, emphasis, out);
	}
	fputc(' ', out);
}

static void put_rows(struct perf_hpp_list *list, const struct ui_opts *opts, FILE *out)
{
	const struct rows *rows = &list->rows;
	size_t count = opts->verbose ? rows->len : min(rows->len, (size_t)MAX_ROWS);

	vector__for_each(&list->columns, fmt)
		if (!fmt->elided)
			put_line("| ", perf_hpp_fmt__heading(fmt), " ", out);
	fputs("|\n", out);
	vector__for_each(&list->columns, fmt)
		if (!fmt->elided)
			fputs(fmt->is_key || fmt->is_word ? "|:--" : "|--:", out);
	fputs("|\n", out);
	perf_hpp_list__sort(list);
	for (size_t i = 0; i < count; i++) {
		vector__for_each(&list->columns, fmt)
			if (!fmt->elided)
				put_cell(fmt, rows->items[i],
					 opts->verbose ? SIZE_MAX : MAX_NAME_WIDTH, out);
		fputs("|\n", out);
	}
	if (count < rows->len)
		fprintf(out, "\nThese are the first %zu of %zu rows; `-v` prints all.\n", count,
			rows->len);
}

static void put_table(const struct result *result, const struct table *table,
		      const struct ui_opts *opts, FILE *out)
{
	SCOPED(perf_hpp_list) list = perf_hpp_list__new(result, table, &opts->columns);
	CLEANUP(notes__exit) struct notes notes = table__notes(table, result);

	if (ui_opts__abridge(opts))
		perf_hpp_list__abridge(list, &notes.below);
	perf_hpp_list__explain_verdicts(list, &notes.below);
	fputs("### ", out);
	put_name(table->name, MAX_NAME_WIDTH, out);
	fprintf(out, "%s\n\n", notes.runs);
	vector__for_each(&notes.above, note)
		put_line("- ", *note, "\n", out);
	fputc('\n', out);
	if (list->rows.len)
		put_rows(list, opts, out);
	vector__for_each(&notes.below, note)
		put_line("\n", *note, ".\n", out);
	fputc('\n', out);
}

static void put_findings(const struct result *result, FILE *out)
{
	CLEANUP(strlist__exit) struct strlist lines = { 0 };

	result__describe_findings(result, &lines);
	vector__for_each(&lines, line)
		put_line(line == vector__last(&lines) ? "\n" : "", *line, "\n", out);
	if (lines.len)
		fputc('\n', out);
}

static void put_bisection(const struct bisection *bisection, FILE *out)
{
	CLEANUP(strlist__exit) struct strlist lines = { 0 };
	CLEANUP(strlist__exit) struct strlist plot = { 0 };

	bisection__describe(bisection, &lines);
	vector__for_each(&lines, line)
		put_line(**line == ' ' ? "- " : "", *line + strspn(*line, " "), "\n\n", out);
	bisection__plot(bisection, &plot);
	/* Indented code has no fence that the subject of a commit could close. */
	vector__for_each(&plot, line) {
		AUTO_FREE char *shown = text__printable(*line, SIZE_MAX);

		fprintf(out, "    %s\n", shown);
	}
	fputc('\n', out);
}

static void put_summary(const struct result *result, const struct ui_opts *opts, FILE *out)
{
	if (result->gate) {
		AUTO_FREE char *reason = result__gate_reason(result);

		fprintf(out, "**Gate %s:** ", gate_outcome__name(result->gate->worst.outcome));
		put_line("", reason, ".\n\n", out);
	}
	if (opts->bisection)
		put_bisection(opts->bisection, out);
	put_findings(result, out);
	vector__for_each(&result->tables, table)
		if (table__is_printed(table, result, opts))
			put_table(result, table, opts, out);
	if (!result->warnings.len || opts->quiet)
		return;
	fprintf(out, "<details><summary>%zu warning%s</summary>\n\n", result->warnings.len,
		result->warnings.len == 1 ? "" : "s");
	vector__for_each(&result->warnings, warning)
		put_line("- Warning: ", *warning, "\n", out);
	fputs("\n</details>\n", out);
}

/* What matters most comes first, so a summary that is too long loses its last lines. */
void markdown__print(const struct result *result, const struct ui_opts *opts, FILE *out)
{
	AUTO_FREE char *text = NULL;
	size_t len = 0;
	FILE *memory = allocated(open_memstream(&text, &len));

	put_summary(result, opts, memory);
	if (fclose(memory))
		out_of_memory();
	if (opts->verbose || len <= MAX_BYTES) {
		fputs(text, out);
		return;
	}
	for (len = MAX_BYTES; len && text[len - 1] != '\n';)
		len--;
	text[len] = '\0';
	fputs(text, out);
	if (strstr(text, "<details>"))
		fputs("\n</details>\n", out);
	fputs("\nThe rest is left out to fit in a comment; `-v` prints all.\n", out);
}
