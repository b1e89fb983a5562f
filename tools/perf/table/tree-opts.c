// SPDX-License-Identifier: GPL-2.0
#include "table/tree-opts.h"

#include <ctype.h>
#include <strings.h>

#include "lib/alloc.h"

#define DEFAULT_LIMIT 0.5 /* As in perf. */

/* perf names a tree after what is on top, and so its "caller" shows callees. */
static const struct tree_word {
	const char *text;
	enum tree_direction direction;
	bool is_ours, hides, unsupported;
} words[] = {
	{ "callers", .is_ours = true, .direction = TREE_CALLERS },
	{ "callees", .is_ours = true, .direction = TREE_CALLEES },
	{ "callee", .direction = TREE_CALLERS },
	{ "caller", .direction = TREE_CALLEES },
	{ "none", .is_ours = true, .hides = true },
	{ .text = "graph" },
	{ .text = "function" },
	{ .text = "percent" },
	{ "fractal", .unsupported = true },
	{ "flat", .unsupported = true },
	{ "folded", .unsupported = true },
};

static const struct tree_word *tree_word__find(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (!strcasecmp(text, words[i].text))
			return &words[i];
	return NULL;
}

void tree_words__list(struct strlist *names)
{
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (words[i].is_ours)
			strlist__add(names, words[i].text);
}

int tree_opts__parse_limit(struct tree_opts *opts, const char *text, struct error *err)
{
	char *end;

	opts->has_limit = true;
	opts->limit = strtod(text, &end);
	if (end != text && !end[*end == '%'] && opts->limit >= 0 && opts->limit <= 100)
		return 0;
	return error__set(err, -EINVAL,
			  "bad limit '%s': give a percentage from 0 to 100, as in 0.5", text);
}

static int tree_opts__parse_word(struct tree_opts *opts, const char *text, struct error *err)
{
	const struct tree_word *word = tree_word__find(text);

	if (!word || word->unsupported)
		return error__set(
			err, -EINVAL,
			"unknown kind of call graph '%s': choose from callers, callees, none and one "
			"percentage, as in callers,0.5",
			text);
	opts->direction = word->direction ?: opts->direction;
	opts->shown &= !word->hides;
	return 0;
}

int tree_opts__parse(struct tree_opts *opts, const char *text, struct error *err)
{
	AUTO_FREE char *list = xstrdup(text);
	unsigned int nr_numbers = 0;
	char *rest = list;
	int ret = 0;

	opts->shown = true;
	for (const char *item; !ret && (item = strsep(&rest, ", "));) {
		if ((isdigit((unsigned char)*item) || *item == '.') && !nr_numbers++)
			ret = tree_opts__parse_limit(opts, item, err);
		else if (*item)
			ret = tree_opts__parse_word(opts, item, err);
	}
	return ret;
}

struct tree_view tree_opts__view(const struct tree_opts *opts, bool inclusive)
{
	enum tree_direction usual = inclusive ? TREE_CALLEES : TREE_CALLERS;

	return (struct tree_view){
		.direction = opts->direction ?: usual,
		.limit = opts->has_limit ? opts->limit : DEFAULT_LIMIT,
	};
}
