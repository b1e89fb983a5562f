// SPDX-License-Identifier: GPL-2.0
#include "hist/filter.h"

#include <ctype.h>

#include "hist/patterns.h"
#include "lib/lines.h"
#include "symbol/demangle/demangle.h"

static int patterns__read(struct pool *patterns, const char *path, struct error *err)
{
	CLEANUP(lines__exit) struct lines lines = { 0 };
	int ret = lines__open(&lines, path, err);

	if (ret)
		return ret;
	for (const char *line; (line = lines__next(&lines));)
		pool__add_string(patterns, line);
	return lines__check(&lines, err);
}

/* The length of the first item of a comma list. Brackets that never close protect no comma. */
static size_t item_length(const char *list)
{
	size_t depth = 0, len = 0;

	for (; list[len] && (depth || list[len] != ','); len++) {
		if (starts_with(list + len, "operator")) {
			len += strlen("operator");
			len += strspn(list + len, "<=>-") - 1;
		} else if (strchr("<(", list[len])) {
			depth++;
		} else if (depth && strchr(">)", list[len])) {
			depth--;
		}
	}
	return depth ? strcspn(list, ",") : len;
}

static int filter_opts__add(struct filter_opts *opts, enum name_kind kind, const char *item,
			    size_t len, struct error *err)
{
	struct pool *patterns = &opts->patterns[kind];
	AUTO_FREE char *pattern = NULL;

	for (; len && isspace((unsigned char)*item); len--)
		item++;
	while (len && isspace((unsigned char)item[len - 1]))
		len--;
	pattern = xstrndup(item, len);
	if (starts_with(pattern, FILE_PREFIX)) {
		const char *path = pattern + strlen(FILE_PREFIX);

		strlist__add(&opts->files, path);
		return patterns__read(patterns, path, err);
	}
	pool__add_string(patterns, pattern);
	return 0;
}

static size_t patterns__count(const struct pool *patterns)
{
	return pool__count(patterns) - 1;
}

int filter_opts__parse(struct filter_opts *opts, enum name_kind kind, const char *list,
		       struct error *err)
{
	for (const char *item = list; *item; item += *item == ',') {
		size_t len = item_length(item);
		int ret = filter_opts__add(opts, kind, item, len, err);

		if (ret)
			return ret;
		item += len;
	}
	if (!patterns__count(&opts->patterns[kind]))
		return error__set(err, -EINVAL, "the %s filter '%s' holds no name",
				  sort_key__of(kind)->name, list);
	return 0;
}

unsigned int filter_opts__needs(const struct filter_opts *opts)
{
	unsigned int needs =
		stack_opts__drop_samples(&opts->stacks) ? sort_key__of(NAME_PARENT)->needs : 0;

	for (enum name_kind kind = 0; kind < NR_NAME_KINDS; kind++)
		if (patterns__count(&opts->patterns[kind]))
			needs |= sort_key__of(kind)->needs;
	if (opts->hide_unresolved)
		needs |= sort_key__of(NAME_SYMBOL)->needs;
	return needs;
}

void filter_opts__exit(struct filter_opts *opts)
{
	for (enum name_kind kind = 0; kind < NR_NAME_KINDS; kind++)
		pool__exit(&opts->patterns[kind]);
	strlist__exit(&opts->files);
	stack_opts__exit(&opts->stacks);
}

/* A function goes by its short name and its full one, whichever the table shows. */
static void pattern_matcher__try_aliases(struct pattern_matcher *matcher, enum name_kind kind,
					 const struct names *names, bool *admitted)
{
	vector__for_each(&names->aliases, alias) {
		const struct name *name = names__get(names, alias->name);
		AUTO_FREE char *full = NULL;

		if (name->key.kind != kind)
			continue;
		if (kind == NAME_SYMBOL)
			full = demangle(alias->text, DEMANGLE_FULL);
		admitted[alias->name] |= pattern_matcher__try_exact(matcher, alias->text);
		admitted[alias->name] |= full && pattern_matcher__try_exact(matcher, full);
	}
}

/* Whether the names that were admitted differ, so that their column says something. */
static bool admits_several(const struct names *names, enum name_kind kind, const bool *admitted)
{
	const char *first = NULL;

	for (uint32_t id = 0; id < names->all.len; id++) {
		if (!admitted[id] || names__get(names, id)->key.kind != kind)
			continue;
		first = first ?: names__get(names, id)->text;
		if (first != names__get(names, id)->text)
			return true;
	}
	return false;
}

static void pattern_matcher__try_paths(struct pattern_matcher *matcher, const struct names *names,
				       bool *admitted)
{
	vector__for_each(&names->profiles, ids) {
		const struct profile *profile = ids->profile;

		for (size_t i = 0; i < profile->dsos.len; i++)
			if (pattern_matcher__try_exact(
				    matcher, profile__string(profile, profile->dsos.items[i].path)))
				admitted[ids->dsos[i]] = true;
	}
}

static void filter__add(struct filter *filter, const struct sort_key *key,
			const struct pool *patterns, const struct names *names,
			struct strlist *warnings)
{
	CLEANUP(pattern_matcher__exit) struct pattern_matcher matcher = { 0 };

	pattern_matcher__init(&matcher, patterns);
	for (uint32_t id = 0; id < names->all.len; id++) {
		const struct name *name = names__get(names, id);

		if (name->key.kind != key->kind)
			continue;
		vector__push(&matcher.names, name->text);
		filter->admitted[id] = pattern_matcher__try(&matcher, name->text);
		if (name->brief && name->brief != name->text)
			filter->admitted[id] |= pattern_matcher__try(&matcher, name->brief);
	}
	pattern_matcher__try_aliases(&matcher, key->kind, names, filter->admitted);
	if (key->kind == NAME_DSO)
		pattern_matcher__try_paths(&matcher, names, filter->admitted);
	pattern_matcher__warn(&matcher, key->name, "run with", warnings);
	if (patterns__count(patterns) == 1 && !matcher.widened &&
	    !admits_several(names, key->kind, filter->admitted))
		filter->single[key->kind] = pool__string(patterns, 1);
	vector__push(&filter->keys, key);
}

static void filter__zoom(struct filter *filter, const struct zoom *zoom, bool has_patterns,
			 const struct names *names)
{
	for (uint32_t id = 0; id < names->all.len; id++) {
		const struct name *name = names__get(names, id);

		if (name->key.kind == zoom->kind)
			filter->admitted[id] = (!has_patterns || filter->admitted[id]) &&
					       !strcmp(name->text, zoom->text);
	}
	filter->single[zoom->kind] = zoom->text;
	if (!has_patterns)
		vector__push(&filter->keys, sort_key__of(zoom->kind));
}

static void filter__hide_unresolved(struct filter *filter, bool has_patterns,
				    const struct names *names)
{
	for (uint32_t id = 0; id < names->all.len; id++) {
		const struct name *name = names__get(names, id);

		if (name->key.kind == NAME_SYMBOL)
			filter->admitted[id] =
				(!has_patterns || filter->admitted[id]) && !name__is_unknown(name);
	}
	if (!has_patterns)
		vector__push(&filter->keys, sort_key__of(NAME_SYMBOL));
}

void filter__init(struct filter *filter, const struct filter_opts *opts,
		  const struct sort_order *order, struct names *names, struct strlist *warnings)
{
	*filter = (struct filter){ .admitted = xcalloc(names->all.len, sizeof(*filter->admitted)) };
	for (enum name_kind kind = 0; kind < NR_NAME_KINDS; kind++)
		if (patterns__count(&opts->patterns[kind]))
			filter__add(filter, sort_key__of(kind), &opts->patterns[kind], names,
				    warnings);
	if (opts->hide_unresolved)
		filter__hide_unresolved(filter, patterns__count(&opts->patterns[NAME_SYMBOL]),
					names);
	for (size_t i = 0; i < opts->nr_zooms; i++)
		filter__zoom(filter, &opts->zooms[i],
			     patterns__count(&opts->patterns[opts->zooms[i].kind]), names);
	stack_filter__init(&filter->stacks, &opts->stacks, sort_order__has(order, NAME_PARENT),
			   names, warnings);
}

void filter__exit(struct filter *filter)
{
	vector__exit(&filter->keys);
	free(filter->admitted);
	stack_filter__exit(&filter->stacks);
}
