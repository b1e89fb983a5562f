// SPDX-License-Identifier: GPL-2.0
#include "profile/repeated-warnings.h"

#include <ctype.h>

#include "lib/pool.h"
#include "lib/text.h"

enum { MAX_NAMED_INPUTS = 8 };

/* A warning, taken apart. */
struct warning {
	const char *input; /* NULL if it starts with none. */
	const char *text; /* What follows the input. */
};

struct warning_group {
	uint32_t key; /* The wording that its warnings share. */
	struct strlist inputs;
	struct warning worst;
	bool figures_differ;
};

/* A path may itself hold ": ", so the longest one counts. */
static struct warning warning__parse(const char *text, const struct pool *paths)
{
	struct warning warning = { .text = text };

	for (const char *colon = text; (colon = strstr(colon, ": ")); colon++) {
		uint32_t id = pool__find(paths, text, colon - text);

		if (id)
			warning = (struct warning){ pool__string(paths, id), colon + strlen(": ") };
	}
	return warning;
}

/* The length of the figure at @at, or 0. The pid in perf-123.map is one, and a build-id is not. */
static size_t figure__length(const char *text, const char *at)
{
	bool is_hex = starts_with(at, "0x");
	size_t len;

	if (!isdigit((unsigned char)*at) || (at > text && !strchr(" (-", at[-1])))
		return 0;
	len = strspn(at, is_hex ? "x0123456789abcdef" : "0123456789.");
	return isalpha((unsigned char)at[len]) && at[len - 1] != '.' ? 0 : len;
}

/* Its text without the figures. The caller frees it. */
static char *warning__wording(const struct warning *warning)
{
	char *wording = xstrdup(warning->text), *end = wording;

	for (const char *at = warning->text; *at;) {
		size_t skipped = figure__length(warning->text, at);

		if (skipped)
			at += skipped;
		else
			*end++ = *at++;
	}
	*end = '\0';
	return wording;
}

/* The first one in its text, or 0. */
static double warning__percentage(const struct warning *warning)
{
	for (const char *at = warning->text; *at; at++) {
		size_t len = figure__length(warning->text, at);

		if (len && at[len] == '%')
			return strtod(at, NULL);
	}
	return 0;
}

static void warning_group__add(struct warning_group *group, const struct warning *warning)
{
	if (!group->inputs.len)
		group->worst = *warning;
	group->figures_differ |= strcmp(group->worst.text, warning->text) != 0;
	if (warning__percentage(warning) > warning__percentage(&group->worst))
		group->worst = *warning;
	if (warning->input)
		strlist__add(&group->inputs, warning->input);
}

/* The caller frees it. */
static char *warning_group__name_inputs(const struct warning_group *group, size_t nr_inputs)
{
	CLEANUP(strlist__exit) struct strlist names = { 0 };
	size_t count = group->inputs.len;

	if (count == nr_inputs && count > 2)
		return xasprintf("all %zu inputs", count);
	for (size_t i = 0; i < min(count, (size_t)MAX_NAMED_INPUTS); i++)
		strlist__add(&names, group->inputs.items[i]);
	if (count > names.len)
		strlist__printf(&names, "%zu more", count - names.len);
	return strlist__enumerate(&names);
}

/* The caller frees it. */
static char *warning_group__describe(const struct warning_group *group, size_t nr_inputs)
{
	const struct warning *worst = &group->worst;
	AUTO_FREE char *inputs = warning_group__name_inputs(group, nr_inputs);

	if (!worst->input)
		return xstrdup(worst->text);
	if (!group->figures_differ)
		return xasprintf("%s: %s", inputs, worst->text);
	return xasprintf("%s: %s (the figures are for %s%s)", inputs, worst->text, worst->input,
			 warning__percentage(worst) ? ", the worst case" : "");
}

/* If one input has several warnings of one wording, each is matched with those of the same rank. */
struct wording_count {
	struct wording_count_key {
		uint32_t wording, input;
	} key;
	uint32_t count;
};

struct warning_folder {
	struct pool paths, seen, wordings;
	HASHMAP(struct wording_count) counts;
	HASHMAP(struct warning_group) groups; /* In the order of their first warnings. */
};

static void warning_folder__exit(struct warning_folder *folder)
{
	vector__for_each(&folder->groups, group)
		strlist__exit(&group->inputs);
	hashmap__exit(&folder->groups);
	hashmap__exit(&folder->counts);
	pool__exit(&folder->paths);
	pool__exit(&folder->seen);
	pool__exit(&folder->wordings);
}

/* Borrows @text. */
static void warning_folder__add(struct warning_folder *folder, const char *text)
{
	if (pool__find(&folder->seen, text, strlen(text)))
		return;
	pool__add_string(&folder->seen, text);

	struct warning warning = warning__parse(text, &folder->paths);
	AUTO_FREE char *wording = warning.input ? warning__wording(&warning) : xstrdup(text);
	struct wording_count_key own = { pool__add_string(&folder->wordings, wording),
					 pool__add_string(&folder->paths, warning.input ?: "") };
	uint32_t rank = hashmap__findnew(&folder->counts, &own)->count++;
	uint32_t key =
		pool__printf(&folder->wordings, "%d %u %u", !warning.input, own.wording, rank);

	warning_group__add(hashmap__findnew(&folder->groups, &key), &warning);
}

void warnings__fold(struct strlist *warnings, const struct strlist *inputs)
{
	CLEANUP(warning_folder__exit) struct warning_folder folder = { 0 };
	CLEANUP(strlist__exit) struct strlist unfolded = *warnings;

	*warnings = (struct strlist){ 0 };
	vector__for_each(inputs, path)
		pool__add_string(&folder.paths, *path);
	vector__for_each(&unfolded, text)
		warning_folder__add(&folder, *text);
	vector__for_each(&folder.groups, group)
		vector__push(warnings, warning_group__describe(group, folder.paths.list.len));
}
