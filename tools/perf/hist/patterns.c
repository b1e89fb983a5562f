// SPDX-License-Identifier: GPL-2.0
#include "hist/patterns.h"

#include <fnmatch.h>

#include "lib/suggestion.h"

#define MAX_LISTED_PATTERNS 5
#define MAX_SUGGESTIONS 3

void pattern_matcher__init(struct pattern_matcher *matcher, const struct pool *patterns)
{
	matcher->patterns = patterns;
	matcher->matched = xcalloc(pool__count(patterns), sizeof(*matcher->matched));
	for (uint32_t id = 1; id < pool__count(patterns); id++) {
		const char *pattern = pool__string(patterns, id);
		/* A bracket at the start is perf's, as in [kernel.*] or [JIT] tid *. */
		bool bracketed = *pattern == '[';

		if (strpbrk(pattern + bracketed, "*?["))
			vector__push(&matcher->globs,
				     { id, xasprintf("%s%s", bracketed ? "\\" : "", pattern) });
	}
}

void pattern_matcher__exit(struct pattern_matcher *matcher)
{
	vector__for_each(&matcher->globs, glob)
		free(glob->text);
	vector__exit(&matcher->globs);
	vector__exit(&matcher->names);
	free(matcher->matched);
}

bool pattern_matcher__try_exact(struct pattern_matcher *matcher, const char *text)
{
	uint32_t id = pool__find(matcher->patterns, text, strlen(text));

	matcher->matched[id] = true;
	return id;
}

bool pattern_matcher__try(struct pattern_matcher *matcher, const char *text)
{
	bool exact = pattern_matcher__try_exact(matcher, text), globbed = false;

	vector__for_each(&matcher->globs, glob)
		if (!fnmatch(glob->text, text, 0))
			globbed = matcher->matched[glob->pattern] = true;
	matcher->widened |= globbed && !exact;
	return exact || globbed;
}

static int name__cmp_length(const void *left, const void *right, void *unused)
{
	const char *a = *(const char *const *)left, *b = *(const char *const *)right;

	return compare(strlen(a), strlen(b)) ?: strcmp(a, b);
}

/* The shortest names that hold @typed, or else one of which it is a misspelling. */
static void pattern_matcher__suggest(const struct pattern_matcher *matcher, const char *typed,
				     struct strlist *suggestions)
{
	/* glibc's memcpy is a variant of its memmove. */
	const char *synonym = strcmp(typed, "memcpy") ? typed : "memmove";
	struct suggestion misspelt = { .typed = typed };
	VECTOR(const char *) longer = { 0 };

	vector__for_each(&matcher->names, name) {
		if (strcasestr(*name, typed) || strstr(*name, synonym))
			vector__push(&longer, *name);
		suggestion__offer(&misspelt, *name);
	}
	if (!longer.len && misspelt.nearest)
		vector__push(&longer, misspelt.nearest);
	vector__sort(&longer, name__cmp_length, NULL);
	for (size_t i = 0; i < min(longer.len, (size_t)MAX_SUGGESTIONS); i++)
		if (!i || strcmp(longer.items[i], longer.items[i - 1]) != 0)
			strlist__printf(suggestions, "'%s'", longer.items[i]);
	vector__exit(&longer);
}

void pattern_matcher__warn(const struct pattern_matcher *matcher, const char *key,
			   const char *advice, struct strlist *warnings)
{
	CLEANUP(strlist__exit) struct strlist listed = { 0 };
	CLEANUP(strlist__exit) struct strlist suggestions = { 0 };
	AUTO_FREE char *list = NULL;
	size_t unmatched = 0;

	for (uint32_t id = 1; id < pool__count(matcher->patterns); id++) {
		if (matcher->matched[id] || unmatched++ >= MAX_LISTED_PATTERNS)
			continue;
		strlist__printf(&listed, "'%s'", pool__string(matcher->patterns, id));
		pattern_matcher__suggest(matcher, pool__string(matcher->patterns, id),
					 &suggestions);
	}
	if (!unmatched)
		return;
	if (unmatched > listed.len)
		strlist__printf(&listed, "%zu more", unmatched - listed.len);
	list = strlist__join(&listed, " or ");
	if (suggestions.len) {
		AUTO_FREE char *nearest = strlist__join(&suggestions, " or ");

		strlist__printf(warnings, "no %s matches %s: did you mean %s?", key, list, nearest);
		return;
	}
	strlist__printf(warnings, "no %s matches %s: %s -s %s and no filter to see the names", key,
			list, advice, key);
}
