// SPDX-License-Identifier: GPL-2.0
#include "formats/bpftrace/entry.h"

#include <ctype.h>

#include "session/limits.h"

/* The length of the map's name if @line starts an entry, and otherwise 0. */
static size_t map_name_length(const char *line)
{
	size_t len = 1;

	if (*line != '@')
		return 0;
	while (isalnum((unsigned char)line[len]) || line[len] == '_')
		len++;
	return line[len] == '[' ? len : 0;
}

bool starts_stack_entry(const char *line)
{
	return map_name_length(line) && (ends_with(line, "[") || ends_with(line, ","));
}

/* Takes the keys that are not stacks, and the value if @text has it. Returns the commas passed. */
static unsigned int map_entry__add_keys(struct map_entry *entry, const char *text)
{
	char *rest = arena__strdup(&entry->text, text), *colon = strrchr(rest, ':');
	unsigned int nr_commas = 0;

	if (colon && colon > rest && colon[-1] == ']') {
		entry->value = colon + 1 + strspn(colon + 1, " \t");
		colon[-1] = '\0';
	}
	for (; rest; nr_commas += rest != NULL) {
		const char *key = strsep(&rest, ",");

		key += strspn(key, " \t");
		if (*key)
			vector__push(&entry->other_keys, key);
	}
	return nr_commas;
}

int map_entry__read(struct map_entry *entry, struct lines *lines, struct error *err)
{
	const char *line;

	map_entry__exit(entry);
	do
		line = lines__next(lines);
	while (line && !map_name_length(line));
	if (!line)
		return lines__check(lines, err);

	size_t len = map_name_length(line);
	unsigned int key = map_entry__add_keys(entry, line + len + 1);

	entry->map = arena__copy(&entry->text, line, len);
	while (!entry->value && (line = lines__next(lines))) {
		if (map_name_length(line))
			return error__set(err, -EBADMSG,
					  "%s: line %zu starts an entry, but the one before it has "
					  "no end such as ']: 3'",
					  lines->path, lines->number);
		if (strlen(line) > MAX_NAME_SIZE)
			return error__set(err, -E2BIG,
					  "%s: line %zu has a name longer than %d bytes",
					  lines->path, lines->number, MAX_NAME_SIZE);
		if (entry->frames.len == MAX_STACK_DEPTH)
			return error__set(err, -E2BIG,
					  "%s: line %zu is in a stack of more than %d frames",
					  lines->path, lines->number, MAX_STACK_DEPTH);
		if (*line == ',' || *line == ']')
			key += map_entry__add_keys(entry, line);
		else
			vector__push(&entry->frames, { arena__strdup(&entry->text, line), key });
	}
	return lines__check(lines, err) ?: 1;
}

void map_entry__exit(struct map_entry *entry)
{
	vector__exit(&entry->frames);
	vector__exit(&entry->other_keys);
	arena__exit(&entry->text);
	*entry = (struct map_entry){ 0 };
}
