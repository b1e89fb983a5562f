// SPDX-License-Identifier: GPL-2.0
/* The page that -h prints. */
#include "lib/options.h"
#include "lib/vector.h"

enum { HELP_COLUMN = 30, PAGE_WIDTH = 80 };

/* Fills the second column of as many lines as it takes. The first line has reached @column. */
static void print_wrapped(const char *text, int column, FILE *out)
{
	while (*text) {
		int len = (int)strcspn(text, " ");

		if (column + 1 + len > PAGE_WIDTH) {
			fputc('\n', out);
			column = 0;
		}
		column += fprintf(out, "%*s%.*s", max(HELP_COLUMN - column, 1), "", len, text);
		text += len + strspn(text + len, " ");
	}
	fputc('\n', out);
}

static void option_def__print_help(const struct option_def *def, FILE *out)
{
	CLEANUP(strlist__exit) struct strlist words = option_def__words(def);
	int column = def->letter ? fprintf(out, "  -%c", def->letter) : fprintf(out, "    ");

	if (def->name)
		column += fprintf(out, "%c --%s", def->letter ? ',' : ' ', def->name);
	if (def->value_name)
		column += fprintf(out, def->implied ? " [%s]" : " %s", def->value_name);
	if (column > HELP_COLUMN - 2) {
		fputc('\n', out);
		column = 0;
	}
	print_wrapped(def->help, column, out);
	if (words.len) {
		AUTO_FREE char *list = strlist__join(&words, ", ");
		AUTO_FREE char *line = xasprintf("%s: %s", def->value_name, list);

		print_wrapped(line, 0, out);
	}
}

void options__print_help(const struct options *options, FILE *out)
{
	fprintf(out, "Usage: %s [OPTIONS] %s\n", options->command, options->operands);
	vector__for_each(options, part) {
		if (part == options->items ||
		    strcmp(part->group->title, part[-1].group->title) != 0)
			fprintf(out, "\n%s:\n", part->group->title);
		vector__for_each(part->group, def)
			option_def__print_help(def, out);
	}
}
