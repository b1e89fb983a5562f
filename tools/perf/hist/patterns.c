// SPDX-License-Identifier: GPL-2.0
#include "hist/patterns.h"

#include <fnmatch.h>

#define MAX_LISTED_PATTERNS 5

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

void pattern_matcher__warn(const struct pattern_matcher *matcher, const char *key,
			   const char *advice, struct strlist *warnings)
{
	CLEANUP(strlist__exit) struct strlist listed = { 0 };
	AUTO_FREE char *list = NULL;
	size_t unmatched = 0;

	for (uint32_t id = 1; id < pool__count(matcher->patterns); id++)
		if (!matcher->matched[id] && unmatched++ < MAX_LISTED_PATTERNS)
			strlist__printf(&listed, "'%s'", pool__string(matcher->patterns, id));
	if (!unmatched)
		return;
	if (unmatched > listed.len)
		strlist__printf(&listed, "%zu more", unmatched - listed.len);
	list = strlist__join(&listed, " or ");
	strlist__printf(warnings, "no %s matches %s: %s -s %s and no filter to see the names", key,
			list, advice, key);
}
