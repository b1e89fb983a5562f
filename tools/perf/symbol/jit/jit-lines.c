// SPDX-License-Identifier: GPL-2.0
#include "symbol/jit/jit-lines.h"

#include <ctype.h>

#include "lib/text.h"

/*
 * V8 and LLVM add this to every address, since perf inject puts code behind an ELF header and
 * does not correct the lines for it. Other runtimes do not, and no field says which is the case.
 */
enum { ELF_HEADER_SIZE = 64 };

/* A pointer to the heap has this many bytes before its first zero, at most. */
enum { POINTER_LENGTH = 6 };

/* The "/srv/app.js" in V8's "JS:*parse /srv/app.js:7:16". NULL for a name of another form. */
static char *v8_script(const char *name)
{
	const char *start = strstr(name, " /") ?: strstr(name, " file://") ?: strrchr(name, ' ');
	const char *end = name + strlen(name);

	if (!start || !starts_with(name, "JS:"))
		return NULL;
	for (int numbers = 0; numbers < 2; numbers++) {
		while (isdigit((unsigned char)end[-1]))
			end--;
		if (*--end != ':' || end <= start)
			return NULL;
	}
	return xasprintf("%.*s", (int)(end - start - 1), start + 1);
}

/*
 * Node 20 writes a script's name from memory that it has freed. The name has the right length,
 * but begins with the allocator's pointer. The function's own @script then stands in for it.
 */
static const char *read_file_name(struct cursor *record, const char *script)
{
	const char *file = cursor__string(record);
	size_t len = strlen(file);

	if (!script || len > POINTER_LENGTH ||
	    strnlen(script, POINTER_LENGTH + 1) <= POINTER_LENGTH)
		return file;
	cursor__bytes(record, strlen(script) - len);
	return script;
}

static int jit_line__cmp(const void *left, const void *right, void *unused)
{
	const struct jit_line *a = left, *b = right;

	return compare(a->position, b->position) ?: compare(a->order, b->order);
}

size_t jit_lines__add(struct jit_lines *lines, struct cursor record, const char *name,
		      uint64_t size)
{
	AUTO_FREE char *script = v8_script(name);
	uint64_t address = cursor__u64(&record);
	uint64_t count = cursor__u64(&record);
	size_t first = lines->entries.len;

	for (uint64_t i = 0; i < count; i++) {
		struct jit_line entry = { .order = i };

		entry.position = cursor__u64(&record) - address;
		entry.line = cursor__u32(&record);
		cursor__u32(&record); /* The column. */

		const char *file = read_file_name(&record, script);

		if (record.overrun || entry.position > size + ELF_HEADER_SIZE) {
			lines->entries.len = first;
			return 0;
		}
		/* The name "\xff" stands for that of the entry before. */
		if (i && !strcmp(file, "\xff"))
			entry.file = vector__last(&lines->entries)->file;
		else
			entry.file =
				pool__string(&lines->files, pool__add_string(&lines->files, file));
		vector__push(&lines->entries, entry);
	}
	if (!count)
		return 0;

	struct jit_line *added = &lines->entries.items[first];

	qsort_r(added, count, sizeof(*added), jit_line__cmp, NULL);
	if (!first || added->position < lines->lowest_position)
		lines->lowest_position = added->position;
	return count;
}

const struct jit_line *jit_lines__find(const struct jit_lines *lines, size_t first, size_t count,
				       uint64_t position)
{
	const VECTOR(const struct jit_line) own = { &lines->entries.items[first], .len = count };
	/* Some function in a dump has a line for its first byte. */
	uint64_t shift = lines->lowest_position == ELF_HEADER_SIZE ? ELF_HEADER_SIZE : 0;
	size_t next = vector__count_up_to(&own, position, position + shift);

	return next && own.items[next - 1].line ? &own.items[next - 1] : NULL;
}

void jit_lines__exit(struct jit_lines *lines)
{
	vector__exit(&lines->entries);
	pool__exit(&lines->files);
}
