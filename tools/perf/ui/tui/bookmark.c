// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/bookmark.h"

/* What tells a line from the others, in any view. */
struct landmark {
	enum line_kind kind;
	uint32_t hash; /* Of its text. */
	uint64_t place[2]; /* An instruction's side and address, or a source line's numbers. */
};

static struct landmark landmark__of(const struct annotation_line *line)
{
	if (line->kind == LINE_INSTRUCTION)
		return (struct landmark){ line->kind, 0, { line->side, line->address } };
	return (struct landmark){ line->kind,
				  hash_bytes(line->text, strlen(line->text)),
				  { line->sides[0].number, line->sides[1].number } };
}

/*
 * An instruction comes first, since a source line may be listed many times. Then come the line, the
 * source line above it, and the calls that this was inlined at.
 */
struct bookmark bookmark__init(const struct annotation *annotation, size_t line)
{
	const struct annotation_line *lines = annotation->lines.items;
	struct bookmark bookmark = { 0 };
	unsigned int inner = UINT32_MAX;

	if (line >= annotation->lines.len)
		return bookmark;
	if (line + 1 < annotation->lines.len && lines[line].kind == LINE_SOURCE &&
	    lines[line + 1].kind == LINE_INSTRUCTION)
		vector__push(&bookmark.landmarks, landmark__of(&lines[line + 1]));
	vector__push(&bookmark.landmarks, landmark__of(&lines[line]));
	for (size_t i = line + 1; inner && i--;) {
		if (lines[i].kind != LINE_SOURCE || lines[i].depth >= inner)
			continue;
		inner = lines[i].depth;
		vector__push(&bookmark.landmarks, landmark__of(&lines[i]));
	}
	return bookmark;
}

void bookmark__exit(struct bookmark *bookmark)
{
	vector__exit(&bookmark->landmarks);
}

size_t bookmark__find(const struct bookmark *bookmark, const struct annotation *annotation)
{
	vector__for_each(&bookmark->landmarks, wanted) {
		for (size_t i = 0; i < annotation->lines.len; i++) {
			struct landmark found = landmark__of(&annotation->lines.items[i]);

			if (!memcmp(&found, wanted, sizeof(found)))
				return i;
		}
	}
	return NO_TARGET;
}
