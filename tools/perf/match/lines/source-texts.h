/* SPDX-License-Identifier: GPL-2.0 */
/* The source files that debug information names, as they are today. */
#pragma once

#include "lib/pool.h"
#include "lib/strlist.h"
#include "symbol/file.h"

/* --source-path: the Nth of the old folders is now the Nth of the new. All zeros is none. */
struct source_paths {
	struct strlist old_folders, new_folders;
};

/* Takes OLD=NEW. */
int source_paths__add(struct source_paths *paths, const char *text, struct error *err);
void source_paths__exit(struct source_paths *paths);

struct source_text {
	const char *path; /* Where it was looked for. */
	const char *problem; /* Why it has no lines, or NULL. */
	bool is_chosen; /* The user said where it is. */
	struct file_id id;
	VECTOR(const char *) lines; /* Without their endings. */
};

/* Set @moves, which may be NULL, and leave the rest zero. */
struct source_texts {
	const struct source_paths *moves;
	struct pool paths;
	VECTOR(struct source_text *) texts; /* By the id of the path, less one. */
	struct arena arena;
};

/* Reads it once. @symfs may be NULL. */
const struct source_text *source_texts__find(struct source_texts *texts, const char *recorded,
					     const char *symfs, unsigned int side);
void source_texts__exit(struct source_texts *texts);

/* Lines count from 1. NULL for one that is not there. */
static inline const char *source_text__line(const struct source_text *text, size_t number)
{
	return number - 1 < text->lines.len ? text->lines.items[number - 1] : NULL;
}

/* Where a function that starts at @first ends, judging by indentation. Not before @last. */
uint32_t source_text__end_of(const struct source_text *text, uint32_t first, uint32_t last);
