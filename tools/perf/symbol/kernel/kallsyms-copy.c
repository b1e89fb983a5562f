// SPDX-License-Identifier: GPL-2.0
#include "symbol/kernel/kallsyms-copy.h"

#include <unistd.h>

#include "symbol/file.h"
#include "symbol/hex.h"
#include "symbol/kernel/kallsyms.h"

enum { PIECE_SIZE = 2048, LONGEST_LINE = 640 }; /* The kernel allows a name 512 bytes. */

/* The lines that begin in one stretch of the file. */
struct piece {
	uint32_t key; /* Its number. */
	uint64_t address; /* On its first line; UINT64_MAX past the kernel's own symbols. */
	off_t start, first_line_end;
	struct kallsyms *list; /* NULL until it is needed. */
};

struct kallsyms_copy {
	int fd;
	uint32_t nr_pieces;
	HASHMAP(struct piece) pieces; /* Those that have been looked at. */
};

struct kallsyms_copy *kallsyms_copy__open(const char *path)
{
	struct kallsyms_copy *copy;
	struct error ignored;
	struct file_id id;
	int fd = open_regular_file(path, &id, &ignored);

	if (fd < 0)
		return NULL;
	copy = xcalloc(1, sizeof(*copy));
	copy->fd = fd;
	copy->nr_pieces = id.size / PIECE_SIZE + 1;
	return copy;
}

void kallsyms_copy__delete(struct kallsyms_copy *copy)
{
	if (!copy)
		return;
	vector__for_each(&copy->pieces, piece) {
		if (piece->list)
			kallsyms__exit(piece->list);
		free(piece->list);
	}
	hashmap__exit(&copy->pieces);
	close(copy->fd);
	free(copy);
}

static void kallsyms_copy__read_first_line(const struct kallsyms_copy *copy, struct piece *piece)
{
	off_t offset = (off_t)piece->key * PIECE_SIZE;
	char text[2 * LONGEST_LINE + 1];
	ssize_t len = pread(copy->fd, text, sizeof(text) - 1, offset);
	char *line, *end;

	text[max(len, (ssize_t)0)] = '\0';
	line = offset ? strchrnul(text, '\n') : text;
	line += *line == '\n';
	end = strchrnul(line, '\n');
	piece->start = offset + (line - text);
	piece->first_line_end = offset + (end - text);
	if (memchr(line, '[', end - line) || !read_hex_field(line, &piece->address))
		piece->address = UINT64_MAX;
}

/* The result lasts until the next call. */
static struct piece *kallsyms_copy__piece(struct kallsyms_copy *copy, uint32_t number)
{
	struct piece *piece = hashmap__find(&copy->pieces, &number);

	if (!piece) {
		piece = hashmap__findnew(&copy->pieces, &number);
		kallsyms_copy__read_first_line(copy, piece);
	}
	return piece;
}

/* Takes in the next piece's first line too, because that tells where the last symbol ends. */
static void kallsyms_copy__load(struct kallsyms_copy *copy, uint32_t number, struct kallsyms *list)
{
	off_t start = kallsyms_copy__piece(copy, number)->start;
	off_t end = kallsyms_copy__piece(copy, number + 1)->first_line_end;
	char text[PIECE_SIZE + 2 * LONGEST_LINE];
	ssize_t len = pread(copy->fd, text, end - start, start);
	CLEANUP(lines__exit) struct lines lines = { .path = "kallsyms" };
	struct error ignored; /* A piece may well hold no code. */

	if (len <= 0)
		return;
	lines.file = allocated(fmemopen(text, len, "r"));
	kallsyms__load(list, &lines, &ignored);
}

static const struct kallsyms *kallsyms_copy__list(struct kallsyms_copy *copy, uint32_t number)
{
	struct kallsyms *list = kallsyms_copy__piece(copy, number)->list;

	if (!list) {
		list = kallsyms_copy__piece(copy, number)->list = xcalloc(1, sizeof(*list));
		kallsyms_copy__load(copy, number, list);
	}
	return list;
}

uint64_t kallsyms_copy__anchor(struct kallsyms_copy *copy, const char *name)
{
	uint64_t address = 0;

	for (uint32_t number = 0; !address && number < copy->nr_pieces; number++)
		address = kernel_anchors__find(&kallsyms_copy__list(copy, number)->anchors, name);
	return address;
}

const struct symtab_entry *kallsyms_copy__find(struct kallsyms_copy *copy, uint64_t address)
{
	uint32_t low = 0, high = copy->nr_pieces;

	while (high - low > 1) {
		uint32_t middle = low + (high - low) / 2;

		if (kallsyms_copy__piece(copy, middle)->address <= address)
			low = middle;
		else
			high = middle;
	}
	return symtab__find(&kallsyms_copy__list(copy, low)->kernel, address);
}
