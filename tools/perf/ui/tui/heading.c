// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/heading.h"

#include "lib/alloc.h"
#include "lib/text.h"
#include "ui/tui/wrap.h"

#define SCREEN_PER_NOTES 7 /* The notes get no more than one line in so many. */

void title__draw(struct pen pen, const char *text, const char *alert, size_t line, size_t nr_lines)
{
	AUTO_FREE char *spaced = xasprintf("%s%s", *alert ? "  " : "", alert);
	AUTO_FREE char *place = xasprintf("  %zu/%zu ", min(line, nr_lines), nr_lines);
	struct pen title;

	pen__pad(&pen, 1);
	title = pen__split(&pen, less(pen.room, text__width(spaced) + strlen(place)));
	if (text__width(text) > title.room) {
		struct pen start = pen__split(&title, title.room / 4);

		pen__write(&start, STYLE_BOLD, text);
		pen__write(&title, STYLE_BOLD, "…");
		title.skip = text__width(text) - title.room;
	}
	pen__write(&title, STYLE_BOLD, text);
	pen__write(&pen, STYLE_YELLOW | STYLE_BOLD, spaced);
	pen__write(&pen, STYLE_PLAIN, place);
}

/* One that runs on is indented. The last that has room ends in an ellipsis if it is cut. */
static size_t draw_note(const char *note, struct area area)
{
	CLEANUP(strlist__exit) struct strlist lines = { 0 };
	size_t count;

	text__wrap(note, less(area.width, strlen("  ") + 1), area.height, &lines);
	count = min(lines.len, area.height);
	for (size_t i = 0; i < count; i++) {
		struct pen pen = area__pen(area, i);

		pen__write(&pen, STYLE_PLAIN, i ? "  " : " ");
		pen__write(&pen, STYLE_PLAIN, lines.items[i]);
		if (i + 1 == count && count < lines.len)
			pen__write(&pen, STYLE_PLAIN, "…");
	}
	return count;
}

struct area notes__draw(struct area area, const struct strlist *notes)
{
	struct area room = area__below(area, 1);

	room.height = area.height / SCREEN_PER_NOTES;
	for (size_t i = 0; i < notes->len && room.height; i++)
		room = area__below(room, draw_note(notes->items[i], room));
	return area__below(area, room.row - area.row);
}
