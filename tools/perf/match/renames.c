// SPDX-License-Identifier: GPL-2.0
#include "match/renames.h"

#include <ctype.h>

#include "lib/lines.h"

/* The = between the names. One that belongs to a C++ operator is not it, unless no other is. */
static const char *find_separator(const char *text)
{
	const char *last = strrchr(text, '=');

	while (*text && *text != '=') {
		if (starts_with(text, "operator")) {
			text += strlen("operator");
			text += strspn(text, "<=>!+-*/%&|^");
		} else {
			text++;
		}
	}
	return *text ? text : last;
}

static char *trimmed(const char *start, const char *end)
{
	while (start < end && isspace((unsigned char)*start))
		start++;
	while (start < end && isspace((unsigned char)end[-1]))
		end--;
	return xstrndup(start, end - start);
}

static int renames__add(struct renames *renames, const char *text, const char *where,
			struct error *err)
{
	const char *separator = find_separator(text);
	AUTO_FREE char *old = trimmed(text, separator ?: text);
	AUTO_FREE char *new = separator ? trimmed(separator + 1, strchr(text, '\0')) : NULL;
	uint32_t id;

	if (!new || !*old || !*new)
		return error__set(err, -EINVAL, "%s'%s' is not of the form OLD=NEW", where, text);
	id = pool__add_string(&renames->old_names, old);
	if (id > renames->new_names.len)
		vector__push(&renames->new_names, steal(new));
	else if (strcmp(renames->new_names.items[id - 1], new) != 0)
		return error__set(err, -EINVAL, "%s'%s' is renamed to both '%s' and '%s'", where,
				  old, renames->new_names.items[id - 1], new);
	return 0;
}

static int renames__read(struct renames *renames, const char *path, struct error *err)
{
	CLEANUP(lines__exit) struct lines lines = { 0 };
	int ret = lines__open(&lines, path, err);

	strlist__add(&renames->files, path);
	for (const char *line; !ret && (line = lines__next(&lines));) {
		AUTO_FREE char *where = xasprintf("%s: line %zu: ", path, lines.number);

		ret = *line == '#' ? 0 : renames__add(renames, line, where, err);
	}
	return ret ?: lines__check(&lines, err);
}

int renames__parse(struct renames *renames, const char *text, struct error *err)
{
	strlist__add(&renames->typed, text);
	if (starts_with(text, FILE_PREFIX))
		return renames__read(renames, text + strlen(FILE_PREFIX), err);
	return renames__add(renames, text, "", err);
}

void renames__exit(struct renames *renames)
{
	pool__exit(&renames->old_names);
	vector__for_each(&renames->new_names, name)
		free(*name);
	vector__exit(&renames->new_names);
	strlist__exit(&renames->files);
	strlist__exit(&renames->typed);
}
