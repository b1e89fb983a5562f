// SPDX-License-Identifier: GPL-2.0
#include "lib/lines.h"

enum { BLOCK_SIZE = 64 << 10, LONGEST_LINE_MIB = 16 };

int lines__open(struct lines *lines, const char *path, struct error *err)
{
	*lines = (struct lines){ .file = fopen(path, "re"), .path = path };
	return lines->file ? 0 : error__system(err, path);
}

void lines__open_memory(struct lines *lines, const void *text, size_t size)
{
	*lines = (struct lines){ .file = fmemopen((void *)text, size, "r") };
	if (!lines->file)
		out_of_memory();
}

/* Drops what has been returned and reads on. What the buffer holds is followed by a NUL. */
static void lines__fill(struct lines *lines)
{
	size_t kept = lines->buffer.len - lines->pos, wanted = max(kept, (size_t)BLOCK_SIZE);
	char *text;

	lines->buffer.len = kept;
	vector__reserve(&lines->buffer, wanted + 1);
	text = memmove(lines->buffer.items, lines->buffer.items + lines->pos, kept);
	lines->pos = 0;
	lines->buffer.len += fread(text + kept, 1, wanted, lines->file);
	if (ferror(lines->file))
		lines->fault = errno ? -errno : -EIO;
	else if (feof(lines->file))
		text[lines->buffer.len++] = '\n'; /* The last line may lack one. */
	vector__reserve(&lines->buffer, 1);
	lines->buffer.items[lines->buffer.len] = '\0';
}

/* The next line as it stands. Its ending is at line[*len]. */
static char *lines__next_raw(struct lines *lines, size_t *len)
{
	if (!lines->buffer.items)
		lines__fill(lines);
	while (!lines->fault) {
		char *line = lines->buffer.items + lines->pos;

		*len = strcspn(line, "\r\n");
		if (*len > (size_t)LONGEST_LINE_MIB << 20) {
			lines->fault = -E2BIG;
		} else if (line[*len]) {
			lines->pos += *len + 1;
			return line;
		} else if (lines->pos + *len < lines->buffer.len) {
			lines->fault = -EILSEQ;
		} else if (feof(lines->file)) {
			break;
		} else {
			lines__fill(lines);
		}
	}
	return NULL;
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static char *trim(char *line, char *end, size_t *indent)
{
	/* Files that were joined with cat have a mark on a later line too. */
	if (unlikely(*line == *BYTE_ORDER_MARK) && starts_with(line, BYTE_ORDER_MARK))
		line += strlen(BYTE_ORDER_MARK);
	while (end > line && is_blank(end[-1]))
		end--;
	*end = '\0';

	const char *start = line;

	while (is_blank(*line))
		line++;
	*indent = line - start;
	return line;
}

char *lines__next(struct lines *lines)
{
	size_t len;
	char *line;

	while ((line = lines__next_raw(lines, &len))) {
		if (!lines->after_cr || *line != '\n')
			lines->number++;
		lines->after_cr = line[len] == '\r';
		line = trim(line, line + len, &lines->indent);
		if (*line)
			return line;
	}
	return NULL;
}

void lines__rewind(struct lines *lines)
{
	vector__exit(&lines->buffer);
	*lines = (struct lines){ .file = lines->file, .path = lines->path };
	if (fseek(lines->file, 0, SEEK_SET))
		lines->fault = -errno;
}

int lines__check(const struct lines *lines, struct error *err)
{
	switch (lines->fault) {
	case 0:
		return 0;
	case -EILSEQ:
		return error__set(
			err, lines->fault,
			"%s: line %zu has a NUL byte, so the file is binary or UTF-16; save it as UTF-8",
			lines->path, lines->number + 1);
	case -E2BIG:
		return error__set(err, lines->fault, "%s: line %zu is longer than %d MiB",
				  lines->path, lines->number + 1, LONGEST_LINE_MIB);
	default:
		errno = -lines->fault;
		return error__system(err, lines->path);
	}
}

void lines__exit(struct lines *lines)
{
	if (lines->file)
		fclose(lines->file);
	vector__exit(&lines->buffer);
}
