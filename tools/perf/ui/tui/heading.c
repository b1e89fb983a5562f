// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/heading.h"

#include "lib/alloc.h"
#include "lib/text.h"

#define LINES_PER_NOTE 10 /* Notes get no more than this share of the screen. */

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

static void draw_note(const char *note, struct pen pen)
{
	struct pen start;

	pen__pad(&pen, 1);
	start = pen__split(&pen, min(text__width(note), less(pen.room, 1)));
	if (text__width(note) > start.room)
		pen__write(&pen, STYLE_PLAIN, "…");
	pen__write(&start, STYLE_PLAIN, note);
}

struct area notes__draw(struct area area, const struct strlist *notes)
{
	size_t count = min(notes->len, area.height / LINES_PER_NOTE);

	for (size_t i = 0; i < count; i++)
		draw_note(notes->items[i], area__pen(area, 1 + i));
	return area__below(area, 1 + count);
}
