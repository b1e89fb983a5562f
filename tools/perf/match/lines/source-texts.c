// SPDX-License-Identifier: GPL-2.0
#include "match/lines/source-texts.h"

#include <unistd.h>

#include "lib/lines.h"

enum { MAX_SOURCE_MIB = 32, MAX_CODELESS_TAIL = 4000 };

static char *folder__without_slash(const char *text, size_t len)
{
	while (len && text[len - 1] == '/')
		len--;
	return xstrndup(text, len);
}

int source_paths__add(struct source_paths *paths, const char *text, struct error *err)
{
	const char *equals = strchr(text, '=');

	if (!equals || equals == text || !equals[1])
		return error__set(err, -EINVAL, "'%s' is not OLD=NEW, such as /build/app=.", text);
	if (access(equals + 1, F_OK))
		return error__system(err, equals + 1);
	vector__push(&paths->old_folders, folder__without_slash(text, equals - text));
	vector__push(&paths->new_folders, folder__without_slash(equals + 1, strlen(equals + 1)));
	return 0;
}

void source_paths__exit(struct source_paths *paths)
{
	strlist__exit(&paths->old_folders);
	strlist__exit(&paths->new_folders);
}

/* The longest folder wins. Of equal ones the first is the old side's, and the last the new's. */
static char *source_paths__move(const struct source_paths *paths, const char *path,
				unsigned int side)
{
	const char *folder = NULL;
	size_t longest = 0;

	for (size_t i = 0; i < paths->old_folders.len; i++) {
		size_t len = strlen(paths->old_folders.items[i]);

		if (starts_with(path, paths->old_folders.items[i]) &&
		    (path[len] == '/' || !path[len]) && (!folder || len + side > longest)) {
			folder = paths->new_folders.items[i];
			longest = len;
		}
	}
	return folder ? xasprintf("%s%s", folder, path + longest) : NULL;
}

/* Compilers take LF, CRLF and CR alike for the end of a line. */
static void source_text__split(struct source_text *text, char *next, const char *end)
{
	if (starts_with(next, BYTE_ORDER_MARK))
		next += strlen(BYTE_ORDER_MARK);
	while (next < end) {
		char *stop = next;

		while (stop < end && *stop != '\n' && *stop != '\r')
			stop++;
		vector__push(&text->lines, next);
		next = stop + 1 + (stop[0] == '\r' && stop[1] == '\n');
		*stop = '\0';
	}
}

static int source_text__read(struct source_text *text, int fd, struct arena *arena,
			     struct error *err)
{
	ssize_t size;
	char *bytes;

	if (text->id.size > MAX_SOURCE_MIB << 20)
		return error__set(err, -EFBIG, "%s: larger than %d MiB", text->path,
				  MAX_SOURCE_MIB);
	bytes = arena__alloc(arena, text->id.size + 1);
	size = read(fd, bytes, text->id.size);
	if (size < 0)
		return error__system(err, text->path);
	source_text__split(text, bytes, bytes + size);
	return 0;
}

static struct source_text *source_texts__open(struct source_texts *texts, const char *path)
{
	uint32_t id = pool__add_string(&texts->paths, path);
	struct source_text *text;
	struct error err;
	int fd;

	if (id <= texts->texts.len)
		return texts->texts.items[id - 1];
	text = *vector__push(&texts->texts, arena__alloc(&texts->arena, sizeof(*text)));
	text->path = pool__string(&texts->paths, id);
	fd = open_regular_file(path, &text->id, &err);
	if (fd < 0 || source_text__read(text, fd, &texts->arena, &err))
		text->problem = arena__strdup(&texts->arena, err.message);
	if (fd >= 0)
		close(fd);
	return text;
}

const struct source_text *source_texts__find(struct source_texts *texts, const char *recorded,
					     const char *symfs, unsigned int side)
{
	AUTO_FREE char *moved =
		texts->moves ? source_paths__move(texts->moves, recorded, side) : NULL;
	AUTO_FREE char *rooted = xasprintf("%s%s", symfs ?: "", recorded);
	struct source_text *text = source_texts__open(texts, moved ?: rooted);

	if (moved)
		text->is_chosen = true;
	else if (text->problem)
		text = source_texts__open(texts, recorded);
	return text;
}

void source_texts__exit(struct source_texts *texts)
{
	vector__for_each(&texts->texts, text)
		vector__exit(&(*text)->lines);
	vector__exit(&texts->texts);
	pool__exit(&texts->paths);
	arena__exit(&texts->arena);
}

/* A function goes on past these, though they stand at its margin: #if, a label, its own brace. */
static bool line__is_outdented(const char *line)
{
	return !*line || *line == '#' || *line == '{' ||
	       (ends_with(line, ":") && !strchr(line, ' '));
}

uint32_t source_text__end_of(const struct source_text *text, uint32_t first, uint32_t last)
{
	size_t margin = strspn(source_text__line(text, first) ?: "", " \t");
	const char *line;

	for (uint32_t number = last;
	     number - last < MAX_CODELESS_TAIL && (line = source_text__line(text, number));
	     number++) {
		size_t indent = strspn(line, " \t");

		if (indent <= margin && !line__is_outdented(line + indent))
			return line[indent] == '}' ? number : last;
	}
	return last;
}
