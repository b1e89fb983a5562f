// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/pen.h"

#include "lib/alloc.h"
#include "lib/text.h"
#include "ui/tui/libslang.h"

struct pen area__pen(struct area area, size_t line)
{
	return (struct pen){ .row = area.row + line,
			     .column = area.column,
			     .room = line < area.height ? area.width : 0 };
}

struct area area__below(struct area area, size_t lines)
{
	area.row += lines;
	area.height = less(area.height, lines);
	return area;
}

void area__erase(struct area area)
{
	SLsmg_set_color(STYLE_PLAIN);
	SLsmg_fill_region(area.row, area.column, area.height, area.width, ' ');
}

static void pen__advance(struct pen *pen, size_t columns)
{
	pen->column += columns;
	pen->room -= columns;
}

/* Returns where @escaped comes into view. Half of a wide character becomes a blank. */
static const char *pen__skip(struct pen *pen, const char *escaped)
{
	AUTO_FREE char *hidden = text__printable(escaped, pen->skip);
	AUTO_FREE char *halved = NULL;

	escaped += strlen(hidden);
	pen->skip -= text__width(hidden);
	if (!pen->skip || !*escaped)
		return escaped;
	halved = text__printable(escaped, 2);
	pen__pad(pen, 2);
	return escaped + strlen(halved);
}

void pen__write(struct pen *pen, unsigned int style, const char *text)
{
	AUTO_FREE char *escaped = text__printable(text, SIZE_MAX);
	const char *rest = pen__skip(pen, escaped);
	AUTO_FREE char *shown = text__printable(rest, pen->room);

	if (!pen->room)
		return;
	SLsmg_gotorc(pen->row, pen->column);
	SLsmg_set_color(pen->style | style);
	SLsmg_write_string(shown);
	pen__advance(pen, text__width(shown));
	if (rest[strlen(shown)])
		pen__fill(pen);
}

void pen__repeat(struct pen *pen, unsigned int style, const char *text, size_t count)
{
	while (count-- && pen->room)
		pen__write(pen, style, text);
}

void pen__pad(struct pen *pen, size_t columns)
{
	size_t skipped = min(columns, pen->skip);
	size_t shown = min(columns - skipped, pen->room);

	pen->skip -= skipped;
	SLsmg_set_color(pen->style);
	SLsmg_fill_region(pen->row, pen->column, 1, shown, ' ');
	pen__advance(pen, shown);
}

void pen__fill(struct pen *pen)
{
	pen__pad(pen, pen->skip + pen->room);
}

struct pen pen__split(struct pen *pen, size_t columns)
{
	struct pen part = *pen;

	pen__pad(pen, columns);
	part.room -= pen->room;
	return part;
}
