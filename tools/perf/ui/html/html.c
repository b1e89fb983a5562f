// SPDX-License-Identifier: GPL-2.0
#include "ui/html/html.h"

#include "lib/embed.h"
#include "ui/flame/flame.h"
#include "ui/html/data.h"
#include "ui/html/markup.h"

EMBED(html_template, "ui/html/page.html");
EMBED(html_page_style, "ui/html/page.css");
EMBED(html_dom_script, "ui/html/dom.js");
EMBED(html_address_script, "ui/html/address.js");
EMBED(html_frames_script, "ui/html/frames.js");
EMBED(html_search_script, "ui/html/search.js");
EMBED(html_tooltip_script, "ui/html/tooltip.js");
EMBED(html_graph_script, "ui/html/graph.js");
EMBED(html_table_script, "ui/html/table.js");
EMBED(html_page_script, "ui/html/page.js");

static const char *const scripts[] = {
	html_dom_script,     html_address_script, html_frames_script, html_search_script,
	html_tooltip_script, html_graph_script,	  html_table_script,  html_page_script,
};

#define SLOT "{{}}"
#define REAL_DIGITS 7 /* Enough to place a frame within a pixel, at any zoom. */

/* Only a < can end a script element, and JSON has one only in strings, which may escape it. */
static int put_json(const char *text, size_t size, void *out)
{
	for (size_t i = 0; i < size; i++) {
		if (text[i] == '<')
			fputs("\\u003c", out);
		else
			putc_unlocked(text[i], out);
	}
	return 0;
}

/* Prints @template up to its next slot, and returns what follows that. */
static const char *put_to_slot(const char *template, FILE *out)
{
	const char *slot = strstr(template, SLOT);

	fwrite(template, 1, slot - template, out);
	return slot + strlen(SLOT);
}

void html__print(const struct result *result, const struct ui_opts *opts, FILE *out)
{
	json_auto_t *data = html__data(result, opts);
	CLEANUP(overview__exit) struct overview overview = result__overview(result, opts);
	const char *rest = put_to_slot(html_template, out);

	fprintf(out, "\n%s%s", flame_style_sheet, html_page_style);
	rest = put_to_slot(rest, out);
	for (size_t i = 0; i < ARRAY_SIZE(scripts); i++)
		fprintf(out, "\n%s", scripts[i]);
	rest = put_to_slot(rest, out);
	html__put_text(overview.inputs, out); /* In the title, */
	rest = put_to_slot(rest, out);
	html__put_text(overview.inputs, out); /* and in the header. */
	rest = put_to_slot(rest, out);
	html__put_overview(&overview, result, opts, out);
	rest = put_to_slot(rest, out);
	html__put_top_rows(data, out);
	rest = put_to_slot(rest, out);
	if (json_dump_callback(data, put_json, out,
			       JSON_COMPACT | JSON_REAL_PRECISION(REAL_DIGITS)))
		out_of_memory();
	fputs(rest, out);
}
