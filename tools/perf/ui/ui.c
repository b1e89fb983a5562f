// SPDX-License-Identifier: GPL-2.0
#include "ui/ui.h"

#include <strings.h>

#include "hist/missing-fields.h"
#include "ui/flame/flame.h"
#include "ui/folded/folded.h"
#include "ui/html/html.h"
#include "ui/json/json.h"
#include "ui/markdown/markdown.h"
#include "ui/stdio/table.h"
#include "ui/svg/svg.h"

struct front_end {
	const char *name;
	void (*print)(const struct result *result, const struct ui_opts *opts, FILE *out);
	int (*check)(struct result *result, struct error *err);
	const char *of_stacks; /* What it shows, if that is nothing without call stacks. */
	unsigned int needs;
	bool is_brief; /* It is for people, who are spared most rows that show no clear change. */
	bool shows_bisection;
	bool shows_branches; /* The results of -c cycles and --stream. */
};

static const struct front_end front_ends[] = {
	{ "stdio", .print = stdio__print, .shows_bisection = true, .is_brief = true,
	  .shows_branches = true },
	{ "json", .print = json__print, .shows_bisection = true, .shows_branches = true },
	{ "markdown", .print = markdown__print, .shows_bisection = true, .is_brief = true },
	{ "folded", .print = folded__print, .check = folded__check, .of_stacks = "folded stacks",
	  .needs = NEED_DSO | NEED_SYMBOL | NEED_STACK },
	{ "svg", .print = svg__print, .check = flame__check, .of_stacks = "a flame graph",
	  .needs = FLAME_NEEDS },
	{ "html", .print = html__print, .check = flame__check, .needs = FLAME_NEEDS },
};

void front_ends__list(struct strlist *names)
{
	for (size_t i = 0; i < ARRAY_SIZE(front_ends); i++)
		strlist__add(names, front_ends[i].name);
}

int ui_opts__parse_format(struct ui_opts *opts, const char *text, struct error *err)
{
	CLEANUP(strlist__exit) struct strlist known = { 0 };
	AUTO_FREE char *list = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(front_ends); i++) {
		if (!strcasecmp(text, front_ends[i].name)) {
			opts->front_end = &front_ends[i];
			return 0;
		}
	}
	front_ends__list(&known);
	list = strlist__join(&known, ", ");
	return error__set(err, -EINVAL, "unknown format '%s': choose from %s", text, list);
}

int ui_opts__parse_separator(struct ui_opts *opts, const char *text, struct error *err)
{
	if (strchr(text, '.'))
		return error__set(err, -EINVAL,
				  "'.' cannot separate fields, since it replaces the separator "
				  "within names: try -t ,");
	if (!text[strspn(text, "0123456789+-%#")])
		return error__set(
			err, -EINVAL,
			"'%s' cannot separate fields, since the table itself uses it: try -t ,",
			text);
	opts->separator = text;
	return 0;
}

static const struct front_end *ui_opts__front_end(const struct ui_opts *opts)
{
	return opts->front_end ?: &front_ends[0];
}

unsigned int ui_opts__needs(const struct ui_opts *opts)
{
	return ui_opts__front_end(opts)->needs;
}

bool ui_opts__is_brief(const struct ui_opts *opts)
{
	return ui_opts__front_end(opts)->is_brief && !opts->verbose && !opts->separator;
}

bool ui_opts__shows_bisection(const struct ui_opts *opts)
{
	return ui_opts__front_end(opts)->shows_bisection;
}

bool ui_opts__is_table(const struct ui_opts *opts)
{
	return ui_opts__front_end(opts) == front_ends;
}

int ui__check(struct result *result, const struct ui_opts *opts, struct error *err)
{
	const char *of_stacks = ui_opts__front_end(opts)->of_stacks;

	vector__for_each(&result->inputs, input)
		if (of_stacks && profile__need_stacks(input->profile, of_stacks, err))
			return -EINVAL;
	if (compare_opts__needs(result->opts, result->nr_sides) & NEED_BRANCHES &&
	    !ui_opts__front_end(opts)->shows_branches)
		return error__set(err, -EINVAL,
				  "-c cycles and --stream need --format=stdio or json");
	return ui_opts__front_end(opts)->check ? ui_opts__front_end(opts)->check(result, err) : 0;
}

void ui__print(const struct result *result, const struct ui_opts *opts, FILE *out)
{
	ui_opts__front_end(opts)->print(result, opts, out);
}
