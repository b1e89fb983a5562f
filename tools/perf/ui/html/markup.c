// SPDX-License-Identifier: GPL-2.0
#include "ui/html/markup.h"

#include "lib/text.h"
#include "ui/notes/gate.h"

enum { TOP_ROWS = 20, MAX_OPEN_WARNINGS = 2 };

void html__put_text(const char *text, FILE *out)
{
	AUTO_FREE char *printable = text__printable(text, SIZE_MAX);

	for (const char *at = printable; *at; at++) {
		if (strchr("<>&\"", *at))
			fprintf(out, "&#%d;", *at);
		else
			putc_unlocked(*at, out);
	}
}

static void put_element(const char *tag, const char *text, FILE *out)
{
	fprintf(out, "<%s>", tag);
	html__put_text(text, out);
	fprintf(out, "</%s>\n", tag);
}

static void put_elements(const char *tag, const struct strlist *texts, FILE *out)
{
	vector__for_each(texts, text)
		put_element(tag, *text, out);
}

static void put_gate(const struct result *result, const char *figures, FILE *out)
{
	const char *outcome = gate_outcome__name(result->gate->worst.outcome);
	AUTO_FREE char *reason = result__gate_reason(result);
	AUTO_FREE char *title =
		xasprintf("Gate %s%s%s", outcome, figures ? ": " : "", figures ?: "");
	AUTO_FREE char *why = xasprintf("Why: %s.", reason);

	fprintf(out, "<section id=\"gate\" class=\"%s\">\n", outcome);
	put_element("h2", title, out);
	put_element("p", why, out);
	fputs("</section>\n", out);
}

static void put_steps(const struct overview *overview, FILE *out)
{
	fputs("<section id=\"steps\">\n<h2>What to do next</h2>\n", out);
	vector__for_each(&overview->steps, step) {
		fputs("<p>", out);
		put_element("span", step->advice, out);
		if (*step->command)
			put_element("code", step->command, out);
		fputs("</p>\n", out);
	}
	fputs("</section>\n", out);
}

static void put_warnings(const struct strlist *warnings, FILE *out)
{
	fprintf(out, "<details id=\"warnings\"%s><summary>%zu warning%s</summary><ul>\n",
		warnings->len <= MAX_OPEN_WARNINGS ? " open" : "", warnings->len,
		warnings->len == 1 ? "" : "s");
	put_elements("li", warnings, out);
	fputs("</ul></details>\n", out);
}

void html__put_overview(const struct overview *overview, const struct result *result,
			const struct ui_opts *opts, FILE *out)
{
	if (result->gate)
		put_gate(result, overview->gate_figures, out);
	fputs("<section id=\"findings\">\n", out);
	put_element("h2", result->nr_sides > 1 ? "What changed" : "Where the cost is", out);
	put_elements("p", &overview->changes, out);
	if (overview->note)
		put_element("small", overview->note, out);
	fputs("</section>\n", out);
	if (overview->steps.len)
		put_steps(overview, out);
	if (result->warnings.len && !opts->quiet)
		put_warnings(&result->warnings, out);
}

static const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static const char *text_at(const json_t *array, size_t index)
{
	return json_string_value(json_array_get(array, index));
}

/* As table.js makes it. */
static void put_row(const json_t *cells, const json_t *columns, FILE *out)
{
	const json_t *cell;
	size_t i;

	fputs("<tr>", out);
	json_array_foreach(cells, i, cell)
	{
		const json_t *column = json_array_get(columns, i);

		fprintf(out, "<td class=\"%s %s\" data-heading=\"", text_of(column, "style"),
			text_at(cell, 2));
		html__put_text(text_of(column, "heading"), out);
		fputs("\">", out);
		html__put_text(text_at(cell, 0), out);
		html__put_text(text_at(cell, 1), out);
		fputs("</td>", out);
	}
	fputs("</tr>\n", out);
}

static void put_table(const json_t *rows, const json_t *columns, FILE *out)
{
	const json_t *column;
	size_t i;

	fputs("<div class=\"listing\"><table><thead><tr>", out);
	json_array_foreach(columns, i, column)
	{
		fprintf(out, "<th class=\"%s\">", text_of(column, "style"));
		html__put_text(text_of(column, "heading"), out);
		fputs("</th>", out);
	}
	fputs("</tr></thead><tbody>\n", out);
	for (i = 0; i < min(json_array_size(rows), (size_t)TOP_ROWS); i++)
		put_row(json_object_get(json_array_get(rows, i), "cells"), columns, out);
	fputs("</tbody></table></div>\n", out);
	if (json_array_size(rows) > TOP_ROWS)
		fprintf(out, "<p class=\"note\">These are the first %d rows of %zu.</p>\n",
			TOP_ROWS, json_array_size(rows));
	fputs("<details><summary>What the columns mean</summary><dl class=\"note\">\n", out);
	json_array_foreach(columns, i, column)
	{
		put_element("dt", text_of(column, "heading"), out);
		put_element("dd", text_of(column, "meaning"), out);
	}
	fputs("</dl></details>\n", out);
}

void html__put_top_rows(const json_t *data, FILE *out)
{
	const json_t *event, *note;
	size_t i, j;

	json_array_foreach(json_object_get(data, "events"), i, event)
	{
		const json_t *rows = json_object_get(event, "rows");

		put_element("h2", text_of(event, "title"), out);
		json_array_foreach(json_object_get(event, "notes"), j, note)
			put_element("div", json_string_value(note), out);
		put_element("p", text_of(event, json_array_size(rows) ? "scope" : "whyEmpty"), out);
		if (json_array_size(rows))
			put_table(rows, json_object_get(event, "columns"), out);
	}
}
